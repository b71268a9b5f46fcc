package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/model/proof"
)

// selectedTestsPass holds the head to the changed test files, or to the whole suite where those cannot be run alone.
func selectedTestsPass(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	return testsAreKept(ctx, e, s, s.ChangedInHead())
}

// unselectedTestsPass holds the head to the whole suite, where selectedTestsPass does not.
func unselectedTestsPass(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	if s.ChangedInHead().IsWhole() {
		return nil, nil
	}
	return testsAreKept(ctx, e, s, wholeSuite)
}

// testsAreKept holds when nothing fails on the head that did not fail on the base, and in a whole
// run nothing that passed there is gone.
func testsAreKept(ctx context.Context, e *Evidence, s *Suite, selection Selection) ([]proof.Failure, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.withheldSecretFault(base), s.ignoredFileFault(base)); err != nil {
		return nil, err
	}
	head, err := s.OnHead(ctx, selection)
	if err != nil {
		return nil, err
	}

	outcome := head.Result.Outcome()
	var failures []proof.Failure
	switch {
	case head.Result.Class != "", head.Tests.Where(head.Failed).AreUnnamed():
		if stuck, err := s.baseFailsToo(ctx, head.Tests, base); stuck != nil || err != nil {
			return stuck, err
		}
		baseToo := !base.Green() && base.Result.Class == head.Result.Class
		return suiteFails(e, s, head, outcome, baseToo), nil
	case len(head.Tests) == 0 && len(base.Tests) == 0 && needsNoTests(e, s):
		return nil, nil
	case len(head.Tests) == 0:
		how := cmp.Or(head.Result.Message, outcome+" and reports no tests")
		return suiteFails(e, s, head, how, len(base.Tests) == 0), nil
	case head.FailedUnexplained() && (!base.FailedUnexplained() || len(base.Tests) == 0):
		failures = suiteFails(e, s, head, outcome+", though its report shows no failed test", false)
	}

	failing := head.Tests.Where(func(test Test) bool { return head.FailsWorseThan(base, test) })
	if stuck, err := s.baseFailsToo(ctx, failing, base); stuck != nil || err != nil {
		return stuck, err
	}
	if len(failing) > 0 {
		// What is missing besides is most likely a consequence, so it is not listed.
		message := "failing: " + failing.String()
		return append(failures, proof.Failure{Rule: proof.Kept, Message: message, Detail: head.Details(failing)}), nil
	}
	if !selection.IsWhole() {
		return failures, nil
	}
	// A file that stands for its tests is judged in its old wording.
	gone := base.Tests.Where(func(test Test) bool { return !test.Whole && head.PassesFewerThan(base, test) })
	gone, err = s.withoutRenamed(ctx, gone, head, wholeSuite)
	if err != nil {
		return nil, err
	}
	gone = slices.DeleteFunc(gone, func(test Test) bool { return e.Diff.wasRetitled(test, head) || e.Waive(test) })
	if stuck, err := s.baseFailsToo(ctx, gone, base); stuck != nil || err != nil {
		return stuck, err
	}
	return append(failures, unlessWaived(e, gone, "passed before, and now skipped or not run: ", "")...), nil
}

// needsNoTests reports whether the project has no tests, and the change needs none.
func needsNoTests(e *Evidence, s *Suite) bool {
	return !needsGain(e) && len(s.FilesOnBase()) == 0 && len(e.Diff.Tests()) == 0
}

// suiteFails fails the suite as a whole. Where the base fails too, another attempt cannot help,
// unless the base only fails for want of any test, or the command is the task's own.
func suiteFails(e *Evidence, s *Suite, head Run, how string, baseToo bool) []proof.Failure {
	failure := proof.Failure{Rule: proof.Kept, Message: s.Title() + " " + how, Detail: head.Result.Text}
	builderCanMend := config.PerTask(s.settings.Run) || len(s.FilesOnBase()) == 0 && e.Kind != Land
	if baseToo && !builderCanMend {
		failure.Stuck = true
		failure.Message += ", and does so without the change too"
		failure.Fix = fmt.Sprintf("make `%s` pass on the main branch", s.settings.Run)
		if head.Tests.AreUnnamed() {
			failure.Fix += ", or give it a report so that tests are judged one by one"
		}
	}
	return []proof.Failure{failure}
}

// waiveFix says how to go on where tests that passed do not any more.
func waiveFix(e *Evidence) string {
	if len(e.Diff.EditedTests()) > 0 {
		return "keep what those tests check; if it must change, say why in a line `OLD TESTS: <reason>`"
	}
	return "keep what those tests check; if it must change, " +
		"ask for a waiver of each, or of their file or package, with the reason"
}

// unlessWaived fails Kept for those of the tests that no requested waiver covers.
func unlessWaived(e *Evidence, tests Tests, message, detail string) []proof.Failure {
	tests = slices.DeleteFunc(slices.Clone(tests), e.Waive)
	if len(tests) == 0 {
		return nil
	}
	lines := []string{detail}
	for _, asked := range e.Asked {
		lines = append(lines, fmt.Sprintf("The waiver asked for %q does not cover these.", asked.Name))
	}
	return []proof.Failure{{
		Rule:    proof.Kept,
		Message: message + tests.String(),
		Detail:  strings.TrimSpace(strings.Join(lines, "\n")),
		Fix:     waiveFix(e),
		Waive:   tests.Labels(),
	}}
}
