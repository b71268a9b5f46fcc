package gate

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/testreport"
	"sluice/internal/run/job"
)

// gain is what one suite passes only with the change's code.
type gain struct {
	suite     *Suite
	selection Selection
	// tests are new or were failing, or are old and were seen to fail without the code as they are now written.
	tests Tests
	// unbuilt are old tests in edited files that do not build or load without the code. Any of them, or none, may
	// have more in it.
	unbuilt     Tests
	withoutCode Run
}

type gains []gain

func (all gains) tests() Tests {
	var tests Tests
	for _, g := range all {
		tests = append(tests, g.tests...)
	}
	return tests
}

func (all gains) some(holds func(gain) bool) bool { return slices.ContainsFunc(all, holds) }

// seenToFail reports whether a gained test failed without the code, and was not merely missing from a broken build.
func (g gain) seenToFail() bool { return slices.ContainsFunc(g.tests, g.withoutCode.Failed) }

func (g gain) hasUnbuilt() bool { return len(g.unbuilt) > 0 }

func (g gain) wasStopped() bool { return wasStopped(g.withoutCode) }

func (g gain) setupFailed() bool { return g.withoutCode.Result.Class == job.SetupFailed }

// gains returns what each suite gains.
func (e *Evidence) gains(ctx context.Context) (gains, error) {
	var work errgroup.Group
	all := make(gains, len(e.Suites))
	for i, suite := range e.Suites {
		work.Go(func() (err error) {
			all[i], err = gainOf(ctx, e, suite)
			return err
		})
	}
	return all, work.Wait()
}

func gainOf(ctx context.Context, e *Evidence, s *Suite) (gain, error) {
	base, err := s.OnBase(ctx)
	if err != nil || len(e.Diff.Tests()) == 0 && base.Green() {
		return gain{}, err
	}
	selection := s.ChangedInHead()
	head, err := s.OnHead(ctx, selection)
	if err != nil {
		return gain{}, err
	}
	found, err := gainIn(ctx, e, s, selection, base, head)
	if err != nil || len(found.tests) > 0 || selection.IsWhole() || base.Green() {
		return found, err
	}

	// The gain may be a test that was there already, outside the selection.
	head, err = s.Run(ctx, e.HeadTree(), wholeSuite)
	if err != nil {
		return gain{}, err
	}
	return gainIn(ctx, e, s, wholeSuite, base, head)
}

// gainIn returns the tests of a selection that pass on the head and fail each time without its code.
func gainIn(ctx context.Context, e *Evidence, s *Suite, selection Selection, base, head Run) (gain, error) {
	tree, err := e.TreeWithoutCode()
	if err != nil {
		return gain{}, err
	}
	first, err := s.Run(ctx, tree, selection)
	if err != nil {
		return gain{}, err
	}
	needCode := needingCode(e, head.Tests.Where(head.Passed), head, first)
	// What does not build never will, but a test that ran may have failed by chance.
	if slices.ContainsFunc(needCode, first.Failed) || len(needCode) > 0 && !hasWholeFailure(first) {
		second, err := s.rerun(ctx, tree, selection, "again")
		if err != nil {
			return gain{}, err
		}
		needCode = needingCode(e, needCode, head, second)
	}
	parents := map[string]bool{}
	for _, test := range needCode {
		for _, name := range parentNames(test) {
			parents[name] = true
		}
	}
	editsOldTests := len(e.Diff.EditedTests()) > 0 || s.changesHelper()
	found := gain{suite: s, selection: selection, withoutCode: first}
	for _, test := range needCode {
		switch {
		case !base.Passed(test):
			found.tests = append(found.tests, test)
		case !first.Failed(test):
			if e.Diff.mayHaveEdited(test) {
				found.unbuilt = append(found.unbuilt, test)
			}
		case parents[test.ID()]: // an old test that fails for its subtests has nothing more in it than those
		case test.IsSuite, editsOldTests:
			found.tests = append(found.tests, test)
		}
	}
	return found, nil
}

// mayHaveEdited reports whether a test lies in a file whose old tests were edited.
func (d Diff) mayHaveEdited(test Test) bool {
	return slices.ContainsFunc(d, func(f *File) bool {
		if !f.InBase() || !f.ChangesTests() {
			return false
		}
		return seemsToHold(f.Name, f.After(), test) || timesSpelt(f.After(), test) > 0
	})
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
