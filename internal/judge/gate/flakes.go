package gate

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/model/proof"
)

// manyReruns is how often a test must pass in a row for its one failure to count as chance.
const manyReruns = 8

// RunExcusingFlakes is Run for a tree that the change has touched. A test that fails there and passed in the run
// before counts as passed, and is noted as flaky, only if it then passes many times, or is shown to come and go on
// the base too.
func (s *Suite) RunExcusingFlakes(ctx context.Context, tree Tree, selection Selection, before Run) (Run, error) {
	first, err := s.Run(ctx, tree, selection)
	if err != nil || first.Result.Class != "" {
		return first, err
	}
	suspects := first.Tests.Where(func(test Test) bool {
		passedForWantOfTests := test.IsSuite && len(s.FilesOnBase()) == 0
		return first.Failed(test) && before.Passed(test) && !passedForWantOfTests
	})
	if len(suspects) == 0 {
		return first, nil
	}
	second, err := s.rerun(ctx, tree, selection, s.freshName(1))
	if err != nil || second.Result.Class != "" {
		return first, err
	}
	if slices.ContainsFunc(suspects, second.Failed) {
		// The change fails whatever the others do, so those are not worth the runs.
		return first, nil
	}
	flaky, err := s.shownFlaky(ctx, tree, selection, suspects.Where(second.Passed))
	if err != nil {
		return Run{}, err
	}
	return s.excuse(flaky, first, second), nil
}

// freshName names a rerun that no other gate has made.
func (s *Suite) freshName(n int) string {
	return fmt.Sprintf("%s-%d-%d", s.evidence.realHead.Short(), s.evidence.RedSince.UnixNano(), n)
}

// shownFlaky returns those of some tests, each of which has failed once and passed once, that chance explains.
func (s *Suite) shownFlaky(ctx context.Context, tree Tree, selection Selection, tests Tests) (Tests, error) {
	selection = s.narrowedTo(tests, selection)
	var failedAgain Tests
	for n := 2; n <= manyReruns && len(failedAgain) == 0 && len(tests) > 0; n++ {
		run, err := s.rerun(ctx, tree, selection, s.freshName(n))
		if err != nil {
			return nil, err
		}
		failedAgain = tests.Where(func(test Test) bool { return !run.Passed(test) })
	}
	if len(failedAgain) == 0 {
		return tests, nil
	}
	var flakyOnBase Tests
	for n := 1; n <= manyReruns && len(tests) > 0; n++ {
		run, err := s.rerun(ctx, s.evidence.BaseTree(), selection, s.freshName(n))
		if err != nil {
			return nil, err
		}
		flakyOnBase = append(flakyOnBase, tests.Where(run.Failed)...)
		tests = slices.DeleteFunc(slices.Clone(tests), run.Failed)
	}
	return flakyOnBase, nil
}

// narrowedTo selects the files of some tests, if the suite can run files alone and its report names them.
func (s *Suite) narrowedTo(tests Tests, otherwise Selection) Selection {
	var files []string
	for _, test := range tests {
		if s.settings.Focus == "" || !slices.Contains(s.FilesOnBase(), test.File) {
			return otherwise
		}
		files = append(files, test.File)
	}
	return Selection{Files: sortedSet(files)}
}

// excuse returns the first run but for its flakes, and for the tests that their crash kept from running.
func (s *Suite) excuse(flaky Tests, first, second Run) Run {
	if len(flaky) == 0 {
		return first
	}
	tests := slices.Concat(first.Tests, second.Tests.Where(first.Lacks))
	for i, test := range tests {
		if slices.ContainsFunc(flaky, func(f Test) bool { return f.Label == test.Label && f.File == test.File }) {
			tests[i] = second.find(test)
			s.evidence.Note(func(r *proof.Report) { r.Flaky = append(r.Flaky, test.Label) })
		}
	}
	run := newRun(first.Result, tests)
	if run.FailedUnexplained() && !second.FailedUnexplained() {
		run.Result.Exit = 0 // it failed for its flakes alone
	}
	return run
}

// baseFailsToo returns a failure if tests that passed on the base, and do not on the head, fare no better there now.
// That run of the base may be hours old, and no builder can mend a server that has stopped since.
func (s *Suite) baseFailsToo(ctx context.Context, failing Tests, base Run) ([]proof.Failure, error) {
	passedBefore := failing.Where(base.Passed)
	if len(passedBefore) == 0 || len(s.FilesOnBase()) == 0 && failing.AreUnnamed() {
		return nil, nil
	}
	now, err := s.rerun(ctx, s.evidence.BaseTree(), s.narrowedTo(passedBefore, wholeSuite), s.freshName(1))
	if err != nil {
		return nil, err
	}
	// If only some do, the rest is the change's own doing, and its builder hears of all.
	if slices.ContainsFunc(passedBefore, now.Passed) {
		return nil, nil
	}
	how := "failing"
	if !slices.ContainsFunc(passedBefore, now.Failed) {
		how = "skipped or missing"
	}
	return []proof.Failure{{
		Rule:    proof.Kept,
		Message: "passed on the base, and now " + how + " there too: " + passedBefore.String(),
		Detail:  environmentIsLikely + "\n\n" + now.Details(passedBefore),
		Fix:     "mend what they need, then judge the change again",
		Stuck:   true,
	}}, nil
}
