package gate

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

func needsGain(e *Evidence) bool {
	return e.Kind == Merge && e.Type.AddsBehaviour() && e.Color != risk.Green
}

// someTestIsGained holds when some test passes with the change's code and not without it.
func someTestIsGained(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	if !needsGain(e) {
		return nil, nil
	}
	all, err := gainsOfAllSuites(ctx, e)
	if err != nil {
		return nil, err
	}
	gained := all.added
	if len(gained) == 0 {
		gained = all.reworded.Where(e.Waive)
	}
	if len(gained) == 0 {
		return unlessGainedWaived(e, explainNoGain(e, all)), nil
	}
	noteGained(e, gained)
	e.Note(func(r *proof.Report) { r.BuildOnly = !all.seenToFail })
	return nil, nil
}

// selectionGainedNothing spares a change the whole suites when its own tests show no gain.
func selectionGainedNothing(e *Evidence, failures []proof.Failure) bool {
	isSelected := func(s *Suite) bool { return !s.ChangedInHead().IsWhole() }
	return hasFailed(failures, proof.Gained) && slices.ContainsFunc(e.Suites, isSelected)
}

// gains is what passes only with the change's code.
type gains struct {
	added Tests
	// reworded passed on the base too, in another wording. Such a test counts only with a waiver.
	reworded Tests
	// seenToFail says that one of them failed without the code, and was not merely missing from a broken build.
	seenToFail bool
	// stopped says that tests timed out or were killed without the code.
	stopped bool
	// setupFailed says that the setup command failed without the code, so that no test ran.
	setupFailed bool
}

func gainsOfAllSuites(ctx context.Context, e *Evidence) (gains, error) {
	var work errgroup.Group
	bySuite := make([]gains, len(e.Suites))
	for i, suite := range e.Suites {
		work.Go(func() (err error) {
			bySuite[i], err = gainsOf(ctx, e, suite)
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return gains{}, err
	}
	var all gains
	for _, found := range bySuite {
		all.added = append(all.added, found.added...)
		all.reworded = append(all.reworded, found.reworded...)
		all.setupFailed = all.setupFailed || found.setupFailed
		all.stopped = all.stopped || found.stopped
		all.seenToFail = all.seenToFail || found.seenToFail
	}
	return all, nil
}

func gainsOf(ctx context.Context, e *Evidence, s *Suite) (gains, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return gains{}, err
	}
	if len(e.Diff.Tests()) == 0 && base.Green() {
		return gains{}, nil
	}
	selection := s.ChangedInHead()
	head, err := s.OnHead(ctx, selection)
	if err != nil {
		return gains{}, err
	}
	found, err := gainsIn(ctx, e, s, selection, base, head)
	if err != nil {
		return gains{}, err
	}
	if len(found.added) > 0 || selection.IsWhole() || base.Green() {
		return found, nil
	}

	// The gain may be a test that was there already, outside the selection.
	head, err = s.Run(ctx, e.HeadTree(), wholeSuite)
	if err != nil {
		return gains{}, err
	}
	return gainsIn(ctx, e, s, wholeSuite, base, head)
}

// gainsIn returns the tests of a selection that pass on the head and fail each time without its code.
func gainsIn(ctx context.Context, e *Evidence, s *Suite, selection Selection, base, head Run) (gains, error) {
	tree, err := e.TreeWithoutCode()
	if err != nil {
		return gains{}, err
	}
	first, err := s.Run(ctx, tree, selection)
	if err != nil {
		return gains{}, err
	}
	needCode := needingCode(e, head.Tests.Where(head.Passed), head, first)
	// What does not build never will, but a test that ran may have failed by chance.
	if slices.ContainsFunc(needCode, first.Failed) || len(needCode) > 0 && !hasWholeFailure(first) {
		second, err := s.rerun(ctx, tree, selection, "again")
		if err != nil {
			return gains{}, err
		}
		needCode = needingCode(e, needCode, head, second)
	}
	var found gains
	for _, test := range needCode {
		// A whole suite may hold new tests, whatever it did before.
		if base.Passed(test) && !test.IsSuite {
			found.reworded = append(found.reworded, test)
		} else {
			found.added = append(found.added, test)
		}
	}
	counted := found.added
	if len(counted) == 0 {
		counted = found.reworded
	}
	found.seenToFail = slices.ContainsFunc(counted, first.Failed)
	found.stopped = wasStopped(first)
	found.setupFailed = first.Result.Class == job.SetupFailed
	return found, nil
}

// needingCode returns those of the head's passing tests that a run without the code shows to need it.
func needingCode(e *Evidence, passing Tests, head, withoutCode Run) Tests {
	if withoutCode.Result.Class != "" || withoutCode.wasKilled() {
		return nil
	}
	missingCounts := missingForLackOfCode(e, head, withoutCode) && !wasStopped(withoutCode)
	return passing.Where(func(test Test) bool {
		there := withoutCode.find(test)
		if there.Outcome == testreport.Absent {
			there = withoutCode.underOtherName(test)
		}
		// A test that skips itself without the code has not shown that it can fail.
		failed := there.Outcome == testreport.Failed && !there.WasStopped()
		return !test.Whole && (failed || there.Outcome == testreport.Absent && missingCounts)
	})
}

func hasWholeFailure(run Run) bool {
	return slices.ContainsFunc(run.Tests, func(test Test) bool { return test.Whole && run.Failed(test) })
}

// wasStopped reports whether a run or one of its tests timed out or was killed, which shows nothing about the code.
func wasStopped(run Run) bool {
	return run.Result.Class == job.TimedOut || run.wasKilled() || slices.ContainsFunc(run.Tests, Test.WasStopped)
}

// missingForLackOfCode reports whether something went wrong without the code. If nothing did, a test
// that is missing there has a random name, or lies outside the test paths.
func missingForLackOfCode(e *Evidence, head, withoutCode Run) bool {
	crashed := withoutCode.FailedUnexplained() && !head.FailedUnexplained() && len(e.Diff.Tests()) > 0
	failed := slices.ContainsFunc(withoutCode.Tests, func(test Test) bool {
		return withoutCode.Failed(test) && !head.Failed(test)
	})
	return crashed || failed || e.Diff.addsModuleWithTests()
}

func explainNoGain(e *Evidence, found gains) proof.Failure {
	reworded := found.reworded
	failure := proof.Failure{
		Message: "no test passes with the change and fails without it",
		Fix:     "add a test that fails on the old code because the behaviour is missing",
	}
	files := e.Diff.Tests()
	outside := e.Diff.NamesOf(func(f *File) bool { return f.InHead() && !f.IsTest && risk.NamedAsTest(f.Name) })
	switch {
	case found.setupFailed:
		failure.Detail = "Without the code the setup command fails, so no test could be seen to fail."
		failure.Fix = "write a test that builds without the change, or ask for a waiver of gained, with the reason"
	case found.stopped:
		failure.Detail = "Without the code the tests timed out or were killed, which any slow test can do."
		failure.Fix = "have the test give up by itself, and fail with an assertion"
	case len(files) == 0 && len(outside) > 0:
		failure.Detail = "These match no `paths` in the settings, so they count as code: " + finding.Some(outside, 10)
		failure.Fix = "put the tests where the project's others are"
	case len(files) == 0:
		failure.Detail = "No test file was changed. Test files are those that match `paths` in the settings; " +
			"examples in doc comments do not count."
	case len(reworded) > 0:
		names := finding.Some(reworded.Labels(), 10)
		failure.Message = "no new test passes with the change and fails without it"
		failure.Detail = "These need the new code as now written, but are not new: " + names
		failure.Fix = "put the new checks in a test of their own, or ask for a waiver of the edited test"
	default:
		failure.Detail = "The changed tests pass on the old code too, or are not run: " + finding.Some(files, 10)
	}
	return failure
}

func unlessGainedWaived(e *Evidence, failure proof.Failure) []proof.Failure {
	if e.useWaivers(waivesGained) {
		return nil
	}
	failure.Rule = proof.Gained
	failure.Waive = []string{proof.GainedWaiver}
	return []proof.Failure{failure}
}

// noteGained lists gained tests in the report. A suite that names no tests is listed with the changed test files.
func noteGained(e *Evidence, gained Tests) {
	files := e.Diff.Tests()
	for _, test := range gained {
		name := test.Label
		if test.IsSuite && len(files) > 0 {
			name += " with " + finding.Some(files, 5)
		}
		e.Note(func(r *proof.Report) { r.Gained = append(r.Gained, name) })
	}
}
