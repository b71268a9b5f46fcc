package gate

import (
	"context"
	"slices"
	"time"

	"sluice/internal/base/fault"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
	"sluice/internal/format/spec"
)

// verdict is what tests made of a fault. Among several suites the highest counts.
type verdict int

const (
	untried verdict = iota
	survived
	unclear // it did not build or load, it hung, or the report does not say how the test failed
	crashed
	caught
)

// testSet is the tests of one suite that are run on faults.
type testSet struct {
	suite     *Suite
	tests     Tests
	selection Selection
	// usual is how long the selection takes, and withBuild how long the suite took when it had to be built.
	usual, withBuild time.Duration
	// gain is set where they must catch what the base's tests would not.
	gain *gain
}

// gainedSet returns the tests that the change gains in one suite.
func gainedSet(ctx context.Context, g gain, tests Tests) (testSet, error) {
	e := g.suite.evidence
	head, err := g.suite.OnHead(ctx, g.selection)
	if err != nil {
		return testSet{}, err
	}
	set := testSet{suite: g.suite, tests: tests, selection: g.selection, gain: &g}
	set.usual, set.withBuild = head.Result.Took, head.Result.Took
	// An exit code does not say which tests it gained, and an old one may have been mended.
	if tests.AreUnnamed() && !g.suite.onlyNewTestsGain(ctx) {
		return set, nil
	}
	var narrowed Run
	set.selection, narrowed, err = g.suite.selectTests(ctx, e.HeadTree(), tests, g.selection)
	set.usual = narrowed.Result.Took
	return set, err
}

// onlyNewTestsGain reports whether all that a suite with only an exit code gains lies in the changed test files.
func (s *Suite) onlyNewTestsGain(ctx context.Context) bool {
	base, err := s.OnBase(ctx)
	return err == nil && base.Green() && !s.changesHelper()
}

// wholeSet returns every test that a suite passes on the head.
func wholeSet(ctx context.Context, s *Suite) (testSet, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return testSet{}, err
	}
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil {
		return testSet{}, err
	}
	set := testSet{suite: s, tests: head.Tests.Where(head.Passed), withBuild: head.Result.Took}
	set.usual = min(base.Result.Took, head.Result.Took)
	if len(s.FilesOnBase()) == 0 && len(s.evidence.Diff.Tests()) == 0 && set.tests.AreUnnamed() {
		set.tests = nil
	}
	return set, nil
}

// try runs each suite's set on a fault, until some prove that they catch it.
func (p *probe) try(ctx context.Context, f *planted, all []testSet) error {
	tree, err := p.evidence.treeWithFault(f)
	if err != nil {
		return err
	}
	for _, set := range all {
		run, err := p.run(ctx, set, tree, set.selection)
		if err != nil {
			return err
		}
		found, catchers := set.judge(run, f.Fault)
		if found == crashed && f.Kind == fault.OldCode {
			catchers = set.crashingOldCode(run, f)
		}
		f.verdict = max(f.verdict, found)
		f.catchers = append(f.catchers, catchers...)
		if f.provers, err = p.newlyCatching(ctx, set, f, catchers); err != nil || len(f.provers) > 0 {
			return err
		}
	}
	return nil
}

// run runs tests on a faulty tree, at the budget's cost.
func (p *probe) run(ctx context.Context, set testSet, tree Tree, selection Selection) (Run, error) {
	run, err := set.suite.Run(ctx, tree.within(set.usual, set.withBuild), selection)
	p.spend(run.Result.Prepared + run.Result.Took)
	return run, err
}

// judge returns what the tests made of a fault, and those that caught it.
func (set testSet) judge(run Run, f fault.Fault) (verdict, Tests) {
	if run.Result.Class != "" || run.wasKilled() {
		return unclear, nil
	}
	if len(set.tests.Where(run.Passed)) == len(set.tests) {
		return survived, nil
	}
	// Where a report cannot tell, a fault that only changes a value is taken to have crashed nothing. Old code
	// counts either way.
	cannotCrash := f.OnlyValue || f.Kind == fault.OldCode
	found := unclear
	var catchers Tests
	for _, test := range set.tests.Where(run.Failed) {
		switch cause := set.causeOf(run, test); {
		case cause == testreport.Assertion, cause == testreport.Unknown && cannotCrash:
			found = caught
			catchers = append(catchers, test)
		case cause == testreport.Crash:
			found = max(found, crashed)
		}
	}
	return found, catchers
}

func (set testSet) causeOf(run Run, test Test) testreport.Cause {
	e := set.suite.evidence
	files, err := e.Files(e.Head)
	if err != nil {
		return testreport.NotBuilt // the head was read a moment ago
	}
	return stack.CauseOf(files, run.reportOf(test), run.Result.Text, run.Result.Exit)
}

// reportOf returns what the run's report says of a test. A suite that has only an exit code says nothing.
func (r Run) reportOf(test Test) testreport.Case {
	if test.IsSuite {
		return testreport.Case{}
	}
	return r.find(test).Case
}

// crashingOldCode returns the tests that show the fix of a crash: they crash in the old function, both on the base
// and with only that function put back.
func (set testSet) crashingOldCode(run Run, f *planted) Tests {
	// Where exceptions are how code refuses an input, any feature that accepts a new one would look like such a fix.
	e := set.suite.evidence
	mayBeFix := e.Type == spec.Fix || e.FixesFault || !fault.HasExceptions(f.file.Name)
	if set.gain == nil || !mayBeFix {
		return nil
	}
	crashes := func(run Run, test Test) bool {
		return run.Failed(test) && set.causeOf(run, test) == testreport.Crash &&
			stack.CrashedIn(run.reportOf(test), run.Result.Text, []string{f.file.Name})
	}
	return set.tests.Where(func(test Test) bool { return crashes(run, test) && crashes(set.gain.withoutCode, test) })
}

// catchesBase reports whether a gained test fails by an assertion on the base's compiled code. As it builds there, it
// asserts more than that a name exists.
func (p *probe) catchesBase() bool {
	if slices.ContainsFunc(p.faults, func(f *planted) bool { return !fault.IsCompiled(f.file.Name) }) {
		return false
	}
	return slices.ContainsFunc(p.sets, func(set testSet) bool {
		if set.gain == nil {
			return false
		}
		run := set.gain.withoutCode
		return slices.ContainsFunc(set.tests.Where(run.Failed), func(test Test) bool {
			return set.causeOf(run, test) == testreport.Assertion
		})
	})
}

// newlyCatching returns those of a fault's catchers that did not catch it before the change. Otherwise an old test
// with an idle call added to it would prove the change by its old assertions.
func (p *probe) newlyCatching(ctx context.Context, set testSet, f *planted, catchers Tests) (Tests, error) {
	if set.gain == nil || len(catchers) == 0 {
		return catchers, nil
	}
	base, err := set.suite.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	isNew := func(test Test) bool { return !base.Passed(test) }
	switch fresh := catchers.Where(isNew); {
	case len(fresh) > 0:
		return fresh, nil
	case catchers.AreUnnamed() && !p.oldTestsReachFaults(set.suite):
		return catchers, nil
	case p.proved:
		return nil, nil // it is not worth another run
	}
	old, err := p.evidence.TreeWithOldTests()
	if err != nil {
		return nil, err
	}
	selection, sound, err := set.suite.selectOldWording(ctx, old, set.tests.Where(base.Passed))
	if err != nil {
		return nil, err
	}
	faulty, err := p.evidence.treeWithFaultAndOldTests(f)
	if err != nil {
		return nil, err
	}
	set.usual = sound.Result.Took
	run, err := p.run(ctx, set, faulty, selection)
	// An old wording that fails on the sound code too had to change, which the reviewer is shown.
	return catchers.Where(func(test Test) bool { return run.Passed(test) || !sound.Passed(test) }), err
}

// selectOldWording selects some tests on the head with the base's test files, and returns their run there.
func (s *Suite) selectOldWording(ctx context.Context, old Tree, tests Tests) (Selection, Run, error) {
	if tests.AreUnnamed() {
		run, err := s.Run(ctx, old, wholeSuite)
		return wholeSuite, run, err
	}
	return s.selectTests(ctx, old, tests, s.ChangedInBase())
}

// oldTestsReachFaults reports whether a suite's old tests can run changed code. Nothing leads them to a new file
// but an edit of an old one.
func (p *probe) oldTestsReachFaults(s *Suite) bool {
	editsCode := func(f *File) bool { return f.InBase() && f.ChangesBehaviour() }
	return slices.ContainsFunc(p.evidence.Diff, editsCode) && (len(s.FilesOnBase()) > 0 || s.settings.Report != "")
}
