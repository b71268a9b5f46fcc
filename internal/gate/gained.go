package gate

import (
	"context"
	"slices"

	"sluice/internal/finding"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
	"sluice/internal/testreport"
)

// gains is what passes in a suite only with the change's code.
type gains struct {
	whole bool // for a suite without a report
	fresh []testreport.Case
	// reworded passed on the base too, in another wording. Such a test counts only with a waiver.
	reworded []testreport.Case
	// ran says that one of them was seen to fail, and not merely missing from a broken build.
	ran bool
}

func (t *trial) needsGained() bool {
	return t.Kind == Merge && t.Type.AddsBehaviour() && t.report.Color != risk.Green
}

// findGains runs the head's tests on the base's code.
func (s *suite) findGains(ctx context.Context) error {
	base, err := s.base(ctx)
	if err != nil || len(s.report.Tests) == 0 && base.Green() {
		return err
	}
	if err := s.compareWithoutCode(ctx, base, s.head); err != nil {
		return err
	}
	if s.gains.whole || len(s.gains.fresh) > 0 || len(s.head.files) == 0 || base.Green() {
		return nil
	}
	// The gain may be a test that was there already, outside the focus.
	whole, err := s.run(ctx, onHead, s.Head, nil, false)
	if err != nil {
		return err
	}
	return s.compareWithoutCode(ctx, base, whole)
}

func (s *suite) compareWithoutCode(ctx context.Context, base, head run) error {
	commit, err := s.changed.withoutCode()
	if err != nil {
		return err
	}
	// With no test changed this is the base again: a second run, lest one flaky failure count as a gain.
	bare, err := s.run(ctx, onWithoutCode, commit, head.files, commit == s.Base)
	if err != nil {
		return err
	}
	if s.Report == "" {
		s.gains = gains{whole: head.Green() && !bare.Green(), ran: true}
		return nil
	}
	// A test that is missing from a run in which nothing went wrong was not kept out by missing
	// code: its name is random, or it lies outside the test paths.
	wentWrong := s.changed.addsModuleWithTests() || bare.unexplained() && !head.unexplained() && len(s.report.Tests) > 0 ||
		slices.ContainsFunc(bare.Tests, func(c testreport.Case) bool { return bare.failed(c) && !head.failed(c) })
	s.gains = gains{}
	for _, c := range head.Tests {
		outcome := bare.outcomes[c.ID()]
		// One that skips itself without the code has not shown that it can fail.
		if !head.passed(c) || c.Whole || outcome == testreport.Passed || outcome == testreport.Skipped || outcome == testreport.Absent && !wentWrong {
			continue
		}
		if base.passed(c) {
			s.gains.reworded = append(s.gains.reworded, c)
		} else {
			s.gains.fresh = append(s.gains.fresh, c)
			s.gains.ran = s.gains.ran || outcome != testreport.Absent
		}
	}
	if len(s.gains.fresh) == 0 {
		s.gains.ran = slices.ContainsFunc(s.gains.reworded, bare.failed)
	}
	return nil
}

func (t *trial) judgeGained() {
	if t.Kind == Merge && t.Type == spec.Test {
		t.judgeTestsOnly()
	}
	if !t.needsGained() {
		return
	}
	ran := false
	var reworded []string
	for _, s := range t.suites {
		t.report.Gained = append(t.report.Gained, s.labels(s.gains.fresh)...)
		if s.gains.whole {
			t.report.Gained = append(t.report.Gained, s.wholeGain())
		}
		ran = ran || s.gains.ran && (s.gains.whole || len(s.gains.fresh)+len(s.gains.reworded) > 0)
	}
	if len(t.report.Gained) == 0 {
		for _, s := range t.suites {
			reworded = append(reworded, s.labels(s.gains.reworded)...)
			t.report.Gained = append(t.report.Gained, s.labels(slices.DeleteFunc(slices.Clone(s.gains.reworded), func(c testreport.Case) bool { return !s.waive(c) }))...)
		}
	}
	if len(t.report.Gained) > 0 {
		t.report.BuildOnly = !ran
		return
	}
	failure := proof.Failure{Message: "no test passes with the change and fails without it", Fix: "add a test that fails on the old code because the behaviour is missing"}
	switch {
	case len(t.report.Tests) == 0:
		failure.Detail = "No test file was changed. Test files are those that match `paths` in the settings; examples in doc comments do not count."
	case len(reworded) > 0:
		failure.Message = "no new test passes with the change and fails without it"
		failure.Detail = "These need the new code as now written, but are not new: " + finding.Some(reworded, 10)
		failure.Fix = "put the new checks in a test of their own, or ask for a waiver of the edited test"
	default:
		failure.Detail = "The changed tests pass on the old code too, or are not run: " + finding.Some(t.report.Tests, 10)
	}
	t.failGained(failure)
}

// wholeGain words the gain of a suite that names no tests.
func (s *suite) wholeGain() string {
	if len(s.report.Tests) == 0 {
		return s.title()
	}
	return s.title() + " with " + finding.Some(s.report.Tests, 5)
}

func (t *trial) failGained(failure proof.Failure) {
	if !t.useWaivers(func(w proof.Waiver) bool { return w.Is(proof.GainedWaiver) }) {
		failure.Rule, failure.Waive = proof.Gained, []string{proof.GainedWaiver}
		t.fail(failure)
	}
}

// judgeTestsOnly is Gained for a change of the type "test": new passing tests, and no source touched.
func (t *trial) judgeTestsOnly() {
	source := t.changed.namesOf(func(f changedFile) bool {
		return f.hasCode() && !risk.IsManifest(f.name) && risk.ColorOf(t.Settings, []string{f.name}) != risk.Green
	})
	if len(source) > 0 {
		t.fail(proof.Failure{Rule: proof.Gained, Message: "a change of type test touches source files: " + finding.Some(source, 10), Fix: "change only tests"})
		return
	}
	for _, s := range t.suites {
		t.report.Gained = append(t.report.Gained, s.labels(s.added)...)
		if s.Report == "" && slices.ContainsFunc(t.report.Tests, func(file string) bool { return risk.InSuite(s.Suite, file) }) {
			t.report.Gained = append(t.report.Gained, s.wholeGain())
		}
	}
	if len(t.report.Gained) == 0 {
		t.failGained(proof.Failure{Message: "no new test passes", Fix: "add a test that the test command runs"})
	}
}
