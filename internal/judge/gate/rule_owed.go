package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// owedTestsPass holds a whole change to the tests of its requirements, and to those that an earlier proof of it lists.
var owedTestsPass = inOrder(requirementTestsPass, eachSuite(ownTestFilesPass), scenariosHaveTests, gainedTestsStillPass)

// requirementTestsPass holds the tests that are named after the requirements to passing, whatever
// they did on the base.
func requirementTestsPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	isOwed := namedAfter(e.Requirements)
	scenarios := scenariosOf(e.Requirements)
	manual := only(scenarios, func(s *owedScenario) bool { return s.source.IsManual() })
	isManual := standsFor(manual, scenarios)
	var failures []proof.Failure
	for _, suite := range e.Suites {
		head, err := suite.OnHead(ctx, wholeSuite)
		if err != nil {
			return nil, err
		}
		owed := head.Tests.Where(isOwed)
		// A runner of Gherkin reports a manual scenario as skipped.
		notPassing := slices.DeleteFunc(owed, func(test Test) bool {
			return head.Passed(test) || !head.Failed(test) && isManual(test)
		})
		if len(notPassing) > 0 {
			failures = append(failures, proof.Failure{
				Rule:    proof.Owed,
				Message: "named after the requirement, and failing or skipped: " + notPassing.String(),
				Detail:  head.Details(notPassing),
				Fix:     "make them pass",
			})
		}
	}
	return failures, nil
}

// namedAfter tells the tests that are named after some requirements: those that carry an id
// anywhere, and those whose name ends in a scenario's.
func namedAfter(requirements []*spec.Requirement) func(Test) bool {
	var ids, titles []string
	for _, r := range requirements {
		ownIDs, ownTitles := namesOf(r)
		ids = append(ids, ownIDs...)
		titles = append(titles, ownTitles...)
	}
	return func(test Test) bool {
		withoutParameters, _, _ := strings.Cut(test.Name, "[")
		name := asWords(withoutParameters)
		fullName := asWords(test.ID() + " " + test.File)
		carriesID := slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(fullName, id) })
		endsInTitle := slices.ContainsFunc(titles, func(title string) bool {
			return name == title || name == " test"+title || distinctive(title) && strings.HasSuffix(name, title)
		})
		return !test.IsSuite && (carriesID || endsInTitle)
	}
}

// gainedTestsStillPass holds proved changes to the tests that each of them gained, or that stand for its scenarios.
func gainedTestsStillPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	lost := sortedSet(slices.Clone(e.MustPass))
	for _, suite := range e.Suites {
		if len(lost) == 0 {
			break
		}
		var err error
		if lost, err = suite.withoutPassing(ctx, lost); err != nil {
			return nil, err
		}
	}
	if len(lost) == 0 {
		return nil, nil
	}
	failure := proof.Failure{
		Rule: proof.Owed,
		Message: "gained by the change or owed to a scenario, and not passing once it is merged: " +
			finding.Some(lost, 10),
	}
	if e.Kind != Land {
		failure.Message = "listed in a proof on this branch, and no longer passing: " + finding.Some(lost, 10)
		failure.Fix = "put them back, have the change proved again, or excuse each with --waive"
	}
	return []proof.Failure{failure}, nil
}

// withoutPassing returns the names of an earlier run, less those that the suite passes on the head.
func (s *Suite) withoutPassing(ctx context.Context, names []string) ([]string, error) {
	e := s.evidence
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil {
		return nil, err
	}
	passing := head.Tests.Where(head.Passed)
	names = slices.DeleteFunc(names, func(name string) bool {
		// noteGained lists a whole suite with some files after its title.
		isSuite := passing.AreUnnamed() && (name == s.Title() || strings.HasPrefix(name, s.Title()+" with "))
		return isSuite || slices.ContainsFunc(head.index[name], head.Passed)
	})
	if len(names) == 0 {
		return nil, nil
	}
	base, err := s.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	files, err := testFilesOf(e, []*Suite{s})
	if err != nil {
		return nil, err
	}
	// A name may differ from run to run. Then a new test is found in its place, whose name no file spells out.
	spare := passing.Where(func(test Test) bool { return base.Lacks(test) && !slices.Contains(e.MustPass, test.Label) })
	return slices.DeleteFunc(names, func(name string) bool {
		at := slices.IndexFunc(spare, func(test Test) bool {
			own, inGroup := strings.CutPrefix(name, strings.TrimSuffix(test.Label, test.Name))
			return inGroup && differsLittle(own, test.Name) && !slices.ContainsFunc(files, func(file testFile) bool {
				return timesSpelt([]byte(file.text), test) > 0 || strings.Contains(file.name, test.Name)
			})
		})
		if at < 0 || head.index[name] != nil {
			return false
		}
		spare = slices.Delete(spare, at, at+1)
		return true
	}), nil
}

// promisedFilesExist holds a task to the files that it says it creates.
func promisedFilesExist(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	head, err := e.Files(e.Head)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(e.MustExist), head.Exists)
	if len(missing) == 0 {
		return nil, nil
	}
	return []proof.Failure{{
		Rule:    proof.Owed,
		Message: "the task is to create files that are not there: " + finding.Some(missing, 10),
		Fix:     "create them, under these very names",
	}}, nil
}

// verificationsPass runs a task's own commands, one after the other.
func verificationsPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	var failures []proof.Failure
	for _, line := range e.Verify {
		command := Command{Key: "verify", Command: job.Command{Line: shell.Unpaged(line)}}
		result, err := e.Execute(ctx, e.HeadTree(), command)
		if err != nil {
			return nil, err
		}
		if !result.Green() {
			message := fmt.Sprintf("the verification `%s` %s", line, result.Outcome())
			failures = append(failures, proof.Failure{Rule: proof.Owed, Message: message, Detail: result.Text})
		}
	}
	return failures, nil
}
