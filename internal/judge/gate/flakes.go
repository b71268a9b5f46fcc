package gate

import (
	"context"
	"slices"

	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
)

// RunExcusingFlakes is Run, with a second run if a test fails that passed in the run before the
// change. A test that passes then counts as passed, and is noted as flaky.
func (s *Suite) RunExcusingFlakes(ctx context.Context, tree Tree, selection Selection, before Run) (Run, error) {
	first, err := s.Run(ctx, tree, selection)
	if err != nil || first.Result.Class != "" {
		return first, err
	}
	isSuspect := func(test Test) bool {
		if test.IsSuite && len(s.FilesOnBase()) == 0 {
			return false // it passed for want of tests
		}
		return first.Failed(test) && before.Passed(test)
	}
	if !slices.ContainsFunc(first.Tests, isSuspect) {
		return first, nil
	}
	second, err := s.Rerun(ctx, tree, selection)
	if err != nil || second.Result.Class != "" {
		return first, err
	}

	// The first run stands but for the flakes, and for tests that their crash kept from running.
	tests := slices.Concat(first.Tests, second.Tests.Where(first.Lacks))
	for i, test := range tests {
		if isSuspect(test) && second.Passed(test) {
			tests[i].Outcome = testreport.Passed
			s.evidence.Note(func(r *proof.Report) { r.Flaky = append(r.Flaky, test.Label) })
		}
	}
	run := newRun(first.Result, tests)
	if run.FailedUnexplained() && !second.FailedUnexplained() {
		run.Result.Exit = 0 // it failed for its flakes alone
	}
	return run, nil
}
