package gate

import (
	"context"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

func needsGain(e *Evidence) bool {
	if e.Kind != Merge || !e.Type.AddsBehaviour() || e.Color == risk.Green {
		return false
	}
	isDeclared := e.Type != "" && e.MinColor.Above(risk.Green)
	return isDeclared || len(e.Requirements) > 0 || slices.ContainsFunc(e.Diff, (*File).ChangesBehaviour)
}

// someTestIsGained holds when some test passes with the change's code and not without it.
func someTestIsGained(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	if !needsGain(e) {
		e.Note(func(r *proof.Report) { r.OnlyChanges = e.Diff.onlyChanges() })
		return nil, nil
	}
	all, err := e.gains(ctx)
	if err != nil {
		return nil, err
	}
	gained := all.tests()
	if len(gained) == 0 && all.some(gain.hasUnbuilt) {
		// Only a fault that its old wording misses can show that such a test has more in it.
		probed, err := e.probe(ctx)
		if err != nil {
			return nil, err
		}
		gained = probed.provers()
	}
	if len(gained) == 0 {
		return unlessGainedWaived(e, explainNoGain(e, all)), nil
	}
	noteGained(e, gained)
	e.Note(func(r *proof.Report) { r.BuildOnly = !all.some(gain.seenToFail) })
	return nil, nil
}

func nothingIsGained(_ *Evidence, failures []proof.Failure) bool {
	return hasFailed(failures, proof.Gained)
}

// selectionGainedNothing spares a change the whole suites when its own tests show no gain.
func selectionGainedNothing(e *Evidence, failures []proof.Failure) bool {
	isSelected := func(s *Suite) bool { return !s.ChangedInHead().IsWhole() }
	return nothingIsGained(e, failures) && slices.ContainsFunc(e.Suites, isSelected)
}

func explainNoGain(e *Evidence, found gains) proof.Failure {
	failure := proof.Failure{
		Message: "no test passes with the change and fails without it",
		Fix: "add a test that fails on the old code because the behaviour is missing; " +
			"if none can show the change, say so with `WAIVE: gained — <reason>`",
	}
	files := e.Diff.Tests()
	outside := e.Diff.NamesOf(func(f *File) bool { return f.InHead() && !f.IsTest && risk.NamedAsTest(f.Name) })
	switch {
	case found.some(gain.setupFailed):
		failure.Detail = "Without the code the setup command fails, so no test could be seen to fail."
		failure.Fix = "write a test that builds without the change, or ask for a waiver of gained, with the reason"
	case found.some(gain.wasStopped):
		failure.Detail = "Without the code the tests timed out or were killed, which any slow test can do."
		failure.Fix = "have the test give up by itself, and fail with an assertion"
	case len(files) == 0 && len(outside) > 0:
		failure.Detail = "These match no `paths` in the settings, so they count as code: " + finding.Some(outside, 10)
		failure.Fix = "put the tests where the project's others are"
	case len(files) == 0:
		failure.Detail = "No test file was changed. Test files are those that match `paths` in the settings; " +
			"examples in doc comments do not count."
	case found.some(gain.hasUnbuilt):
		failure.Detail = "The edited tests do not build or load without the code, " +
			"but they were not seen to catch any fault in it that they missed before."
		failure.Fix = "assert what the new code does, best in a test of its own"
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
		e.Note(func(r *proof.Report) {
			r.Gained = append(r.Gained, name)
			r.GainedUnnamed = r.GainedUnnamed || test.IsSuite
		})
	}
}
