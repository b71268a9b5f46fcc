package gate

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/testreport"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// ownTestFilesPass holds the test files that the requirements' rows name to passing whole, whatever they did on
// the base.
func ownTestFilesPass(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	var files []string
	for _, r := range e.Requirements {
		files = append(files, r.TestFiles()...)
	}
	if len(files) == 0 {
		return nil, nil
	}
	base, err := s.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil || head.Tests.AreUnnamed() {
		return nil, err
	}
	failing := head.Tests.Where(head.Failed)
	silenced := base.Tests.Where(base.Failed).Where(func(test Test) bool {
		isRenamed := head.Lacks(test) && head.underOtherName(test).Outcome != testreport.Absent && !s.isSpeltOut(test)
		return !test.Whole && !head.Passed(test) && !head.Failed(test) && !isRenamed
	})
	if len(failing)+len(silenced) == 0 {
		return nil, nil
	}
	owners, err := ownersOf(e, files)
	if err != nil {
		return nil, err
	}
	failing = failing.Where(owners.isOwn)
	doubtful := failing.Where(owners.mayBeAnothers).Where(base.Failed)
	failing = failing.Where(func(test Test) bool { return !owners.mayBeAnothers(test) || !base.Failed(test) })

	var failures []proof.Failure
	fail := func(tests Tests, how, fix string, waive []string) {
		if len(tests) > 0 {
			failures = append(failures, proof.Failure{
				Message: "in a test file that the requirement names, and " + how + ": " + tests.String(),
				Rule:    proof.Owed, Detail: head.Details(tests), Fix: fix, Waive: waive,
			})
		}
	}
	fail(failing, "failing", "make them pass", nil)
	doubtful = slices.DeleteFunc(doubtful, e.Waive)
	fail(doubtful, "still failing",
		"make them pass; if one is for other work, ask for a waiver of it, with the reason", doubtful.Labels())
	silenced = slices.DeleteFunc(silenced.Where(owners.isOwn), e.Waive)
	fail(silenced, "skipped or removed in place of being made to pass",
		"put them back and make them pass; if one must go, ask for a waiver of it, with the reason", silenced.Labels())
	return failures, nil
}

// testOwners tells whose the tests in the requirements' files are.
type testOwners struct {
	// isOwn leaves out the tests that are named after a requirement that is still to come.
	isOwn func(Test) bool
	// mayBeAnothers tells those in a file that such a requirement shares, and those that a person accepted as failing.
	mayBeAnothers func(Test) bool
}

func ownersOf(e *Evidence, files []string) (testOwners, error) {
	base, err := e.Project.At(e.realBase)
	if err != nil {
		return testOwners{}, fmt.Errorf("read the pending requirements: %w", err)
	}
	head, err := e.Files(e.Head)
	if err != nil {
		return testOwners{}, err
	}
	accepted, err := e.acceptedFailures(e.realBase)
	if err != nil {
		return testOwners{}, err
	}
	standings, _ := base.Standings() // a damaged proof leaves its requirement pending
	var pending, sharing []*spec.Requirement
	var shared []string
	for _, r := range standings {
		isDelivered := slices.ContainsFunc(e.Requirements, func(own *spec.Requirement) bool { return own.ID == r.ID })
		if isDelivered || r.Category == spec.Done {
			continue
		}
		pending = append(pending, r.Requirement)
		for _, file := range r.TestFiles() {
			if slices.Contains(files, file) {
				sharing, shared = append(sharing, r.Requirement), append(shared, file)
			}
		}
	}
	isOnHead, isOnBase, isShared := inFiles(head, files), inFiles(base.Files, files), inFiles(head, shared)
	isNamedAfterPending := namedAfter(pending)
	isForSharing := standsFor(scenariosOf(sharing), scenariosOf(e.Requirements))
	return testOwners{
		isOwn: func(test Test) bool {
			return (isOnHead(test) || isOnBase(test)) && !isNamedAfterPending(test) && !isForSharing(test)
		},
		mayBeAnothers: func(test Test) bool { return accepted[test.Label] || isShared(test) },
	}, nil
}
