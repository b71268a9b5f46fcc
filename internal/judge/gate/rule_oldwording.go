package gate

import (
	"context"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
)

// oldWordingPasses runs the base's test files on the head's code, so that editing a test cannot
// hide what it would have caught.
func oldWordingPasses(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	if !needsOldWording(e, s) {
		return nil, nil
	}
	selection := s.ChangedInBase()
	base, err := s.selectedOnBase(ctx, selection)
	if err != nil {
		return nil, err
	}
	toKeep := base.Tests.Where(func(test Test) bool { return test.Counts().Passed > 0 })
	if len(toKeep) == 0 {
		return nil, nil
	}
	tree, err := e.TreeWithOldTests()
	if err != nil {
		return nil, err
	}
	old, err := s.RunExcusingFlakes(ctx, tree, selection, base)
	if err != nil {
		return nil, err
	}

	broken := toKeep.Where(func(test Test) bool { return old.PassesFewerThan(base, test) })
	if broken, err = s.withoutRenamed(ctx, broken, old, selection); err != nil {
		return nil, err
	}
	if stuck, err := s.baseFailsToo(ctx, broken, base); stuck != nil || err != nil {
		return stuck, err
	}
	switch {
	case len(broken) > 0:
		return explainBroken(ctx, e, s, broken, base, old)
	case toKeep.AreUnnamed(): // no report would show that a removed file's tests no longer run
		return unlessAnyWaived(e, removedFiles(e, s), "removed: ", ""), nil
	}
	return nil, nil
}

func needsOldWording(e *Evidence, s *Suite) bool {
	if e.Kind == Loop || len(e.Diff.EditedTests()) > 0 {
		return true
	}
	// An added file can silence old tests too, by patching the code or the runner as it loads.
	return len(e.Diff.Tests()) > 0 && s.ChangedInHead().IsWhole() && len(s.FilesOnBase()) > 0
}

// explainBroken says why tests that passed on the base fail in their old wording, and what can be waived.
func explainBroken(ctx context.Context, e *Evidence, s *Suite, broken Tests, base, old Run) ([]proof.Failure, error) {
	edited := e.Diff.EditedTests()
	switch {
	case len(edited) == 0 && e.Kind == Merge && !broken.AreUnnamed():
		return unlessWaived(e, broken, "passing only beside the new test files: ", old.Details(broken)), nil
	case len(edited) == 0:
		const message = "the tests from before the change no longer pass"
		return []proof.Failure{{Rule: proof.Kept, Message: message, Detail: old.Details(broken)}}, nil
	case broken.AreUnnamed():
		return unlessAnyWaived(e, edited, "edited or removed, and failing as written before: ", old.Result.Text), nil
	}
	if e.Kind == Merge && s.ChangedInHead().IsWhole() {
		head, err := s.OnHead(ctx, wholeSuite)
		if err != nil {
			return nil, err
		}
		// testsAreKept lists those that are gone from the head.
		broken = broken.Where(func(test Test) bool {
			return test.Whole || !head.PassesFewerThan(base, test) || e.Diff.wasRetitled(test, head)
		})
	}
	return unlessWaived(e, broken, "edited, and failing as written before: ", old.Details(broken)), nil
}

// removedFiles returns the suite's files that are gone, and not just under another name.
func removedFiles(e *Evidence, s *Suite) []string {
	return e.Diff.NamesOf(func(f *File) bool {
		isNewName := func(other *File) bool { return other.IsTest && other.New.ID == f.Old.ID }
		return s.Holds(f.Name) && !f.InHead() && !slices.ContainsFunc(e.Diff, isNewName)
	})
}

// unlessAnyWaived fails Kept for files. Which of their tests broke is unknown, so any waiver of a test counts.
func unlessAnyWaived(e *Evidence, files []string, message, detail string) []proof.Failure {
	waivesTest := func(w proof.Waiver) bool { return !w.IsOfRule() }
	if len(files) == 0 || e.useWaivers(waivesTest, files...) {
		return nil
	}
	return []proof.Failure{{
		Rule: proof.Kept, Message: message + finding.Some(files, 10), Detail: detail, Fix: waiveFix(e), Waive: files,
	}}
}
