package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/fault"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// someFaultIsCaught holds when a gained test fails by an assertion on a fault in the changed lines. For a refactor any
// test will do. Other changes to code are probed too, and held to nothing.
func someFaultIsCaught(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	if e.Color == risk.Green || !slices.ContainsFunc(e.Diff, (*File).ChangesBehaviour) {
		return nil, nil
	}
	p, err := e.probe(ctx)
	if err != nil {
		return nil, err
	}
	found := p.describe()
	if !p.proved {
		if found.NotProbed, err = p.whyNothingIsShown(ctx); err != nil {
			return nil, err
		}
	}
	e.Note(func(r *proof.Report) {
		if p.proved && !p.baseIsCaught {
			found.Idle.Add(p.idle(r.Gained, proof.TestsOf(r.Scenarios))...)
		}
		r.Probe = found
	})
	if p.proved || found.NotProbed != "" || !needsCatch(e) || e.useWaivers(waivesCaught) {
		return nil, nil
	}
	return []proof.Failure{p.explainNoCatch(found)}, nil
}

func (p *probe) describe() proof.Probe {
	const mostShown = 10
	// Those that are known to survive every test come first.
	survivors := p.survivors()
	isSure := func(f *planted) bool { return !p.isDoubtful(f) }
	survivors = append(only(survivors, isSure), only(survivors, p.isDoubtful)...)
	isUntried := func(f *planted) bool { return f.verdict == untried && f.IsTelling() }
	showsCrash := func(f *planted) bool { return f.verdict == crashed && len(f.provers) > 0 }
	found := proof.Probe{
		Caught:         p.count(caught),
		Survived:       len(survivors),
		Unclear:        p.count(unclear) + p.count(crashed),
		Untried:        len(p.where(isUntried)),
		OldCodeCrashes: len(p.where(showsCrash)) > 0,
		Seconds:        float64(p.took().Milliseconds()) / 1000,
	}
	if p.baseIsCaught {
		found.Caught++
	}
	for _, f := range survivors[:min(len(survivors), mostShown)] {
		found.Survivors = append(found.Survivors, proof.Survivor{
			File: f.file.Name, Line: f.Line, Kind: string(f.Kind), OnlyGained: p.isDoubtful(f),
			Before: p.evidence.Project.Repo.Secrets.RedactOutput(f.Before),
			After:  p.evidence.Project.Repo.Secrets.RedactOutput(f.After),
		})
	}
	for _, file := range p.bare {
		found.Unprobed.Add(file.Name)
	}
	if p.evidence.Color == risk.Red {
		functions := p.functionsWith(func(*planted) bool { return true })
		held := p.functionsWith(func(f *planted) bool { return f.verdict == caught || len(f.provers) > 0 })
		maps.DeleteFunc(functions, func(name string, _ bool) bool { return held[name] })
		found.Uncaught.Add(slices.Collect(maps.Keys(functions))...)
	}
	return found
}

// idle returns the gained tests that caught nothing. One row of a table need not, unless it stands for a scenario.
func (p *probe) idle(gained, ofScenarios []string) []string {
	table := func(test Test) string {
		return test.Group + " > " + test.Name[:strings.IndexAny(test.Name+"/", "/[")]
	}
	busy, busyTables := map[string]bool{}, map[string]bool{}
	for _, f := range p.faults {
		for _, test := range f.catchers {
			busy[test.Label], busyTables[table(test)] = true, true
		}
	}
	var idle []string
	for _, set := range p.sets {
		for _, test := range set.tests {
			isCovered := busy[test.Label] || busyTables[table(test)] && !slices.Contains(ofScenarios, test.Label)
			if !isCovered && slices.Contains(gained, test.Label) {
				idle = append(idle, test.Label)
			}
		}
	}
	return idle
}

// whyNothingIsShown says why probing without a catch says nothing against the tests, or is "" if it does.
func (p *probe) whyNothingIsShown(ctx context.Context) (string, error) {
	switch {
	case len(p.faults) == 0 && p.whyBare != nil:
		return p.whyBare.Error(), nil
	case len(p.faults) == 0:
		return "no source file was added or edited", nil
	case len(p.sets) == 0:
		return "there is no test to run on a fault", nil
	case p.count(untried) == len(p.faults):
		return "one run of the tests takes longer than the budget", nil
	case p.concluded() == 0:
		return "no fault was seen to build and run to its end", nil
	}
	return p.whyTestsLookElsewhere(ctx)
}

// whyTestsLookElsewhere says so if the gained tests assert something of changed files that no fault can be put into,
// such as a template.
func (p *probe) whyTestsLookElsewhere(ctx context.Context) (string, error) {
	others := slices.DeleteFunc(slices.Clone(p.bare), func(f *File) bool { return fault.Knows(f.Name) })
	if len(others) == 0 || !needsGain(p.evidence) {
		return "", nil
	}
	tree, err := p.evidence.treeWithout(others)
	if err != nil {
		return "", err
	}
	for _, set := range p.sets {
		run, err := p.run(ctx, set, tree, set.selection)
		if err != nil {
			return "", err
		}
		if found, _ := set.judge(run, fault.Fault{Kind: fault.OldCode}); found == caught {
			names := finding.Some(Diff(others).Names(), 3)
			return "the tests catch no fault in the code, but check " + names + ", where none can be made", nil
		}
	}
	return "", nil
}

func (p *probe) explainNoCatch(found proof.Probe) proof.Failure {
	tried := finding.Count(p.concluded(), "fault")
	failure := proof.Failure{
		Rule:    proof.Caught,
		Message: fmt.Sprintf("Sluice put %s into the changed lines, and no gained test failed by an assertion", tried),
		Fix:     "assert what the new code returns or does, against values that the test spells out itself",
		Waive:   []string{proof.CaughtWaiver},
	}
	var details []string
	switch {
	case !needsGain(p.evidence):
		failure.Message = fmt.Sprintf("Sluice put %s into the changed lines, and no test failed by an assertion", tried)
		failure.Fix = "no test holds this code to its behaviour: add one that passes before and after the refactor"
	case found.Caught > 0:
		failure.Message = fmt.Sprintf(
			"Sluice put %s into the changed lines, and the tests catch none that they missed before the change", tried)
	}
	if n := p.count(crashed); n > 0 {
		details = append(details, fmt.Sprintf("On %d of them a test crashed, which checks no result.", n))
	}
	if found.Survived > 0 {
		details = append(details, "The tests pass with each of these:")
	}
	failure.Detail = strings.Join(append(details, found.ShowSurvivors()...), "\n")
	return failure
}
