package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// owedScenario is a scenario of a requirement that the change delivers, and what has been found for it so far.
type owedScenario struct {
	proof.Scenario
	requirement *spec.Requirement
	source      *spec.Scenario
	// id is nil if it has none of its own, and title if that has no words.
	id, title *scenarioName
	// doubt says what is wrong with the tests that were offered for it.
	doubt string
	// isRefuted says that one of its own tests does not pass, so that no other test can stand for it.
	isRefuted bool
}

func (s *owedScenario) isOpen() bool { return s.Match == "" && !s.isRefuted }

// take gives the scenario some tests, if they all pass: one example of an outline does not stand for the others.
func (s *owedScenario) take(match proof.Match, tests []witness) {
	if notPassing := only(tests, func(test witness) bool { return !test.passed }); len(notPassing) > 0 {
		s.isRefuted, s.doubt = true, "failing or skipped: "+finding.Some(labelsOf(notPassing), 5)
	} else if len(tests) > 0 {
		s.Match, s.Tests = match, labelsOf(tests)
		s.Unreported = slices.ContainsFunc(tests, func(test witness) bool { return test.unreported })
	}
}

// scenariosHaveTests holds when a passing test stands for each scenario of the requirements. It notes which.
func scenariosHaveTests(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	owed := scenariosOf(e.Requirements)
	if len(owed) == 0 {
		return nil, nil
	}
	tests, err := witnessesOf(ctx, e)
	if err != nil {
		return nil, err
	}
	search, err := newScenarioSearch(e, owed, tests)
	if err != nil {
		return nil, err
	}
	if err := search.run(ctx); err != nil {
		return nil, err
	}
	// A change that gains nothing needs no new test, or has Gained to answer for.
	mustHaveTests := len(tests.gained) > 0
	var lacking []*owedScenario
	for _, s := range owed {
		switch {
		case s.Match != "":
		case s.source.IsManual():
			s.Match = proof.Manual
		case !mustHaveTests:
		case e.useWaivers(s.isWaivedBy):
			s.Match = proof.Waived
		default:
			lacking = append(lacking, s)
		}
		e.Note(func(r *proof.Report) { r.Scenarios = append(r.Scenarios, s.Scenario) })
	}
	return explainLacking(lacking, owed, e.Mappings), nil
}

func scenariosOf(requirements []*spec.Requirement) []*owedScenario {
	var owed []*owedScenario
	for _, r := range requirements {
		for i, id := range r.OwnIDs() {
			source := r.Scenarios[i]
			owed = append(owed, &owedScenario{
				Scenario: proof.Scenario{
					Requirement: r.ID, ID: cmp.Or(id, fmt.Sprintf("%s#%d", r.ID, i+1)), Title: source.Name,
					Tests: []string{},
				},
				requirement: r, source: source, id: idName(id), title: titleName(source.Name),
			})
		}
	}
	return owed
}

func (s *owedScenario) isWaivedBy(w proof.Waiver) bool {
	name, ofScenario := w.Scenario()
	return ofScenario && !s.isRefuted && s.isCalled(name)
}

func explainLacking(lacking, owed []*owedScenario, mappings []proof.Mapping) []proof.Failure {
	if len(lacking) == 0 {
		return nil
	}
	var names, details, waivers []string
	for _, s := range lacking {
		names = append(names, s.Name())
		waivers = append(waivers, proof.ScenarioWaiver+s.ID)
		if s.doubt != "" {
			details = append(details, s.ID+": "+s.doubt)
		}
	}
	for _, mapping := range mappings {
		if !slices.ContainsFunc(owed, func(s *owedScenario) bool { return testsSaid(mapping, s) != "" }) {
			details = append(details, "This names no scenario before its dash: COVERS: "+mapping.Text)
		}
	}
	first := lacking[0].ID
	failure := proof.Failure{
		Rule: proof.Owed,
		Message: fmt.Sprintf("no passing test for %d of %s: %s",
			len(lacking), finding.Count(len(owed), "scenario"), finding.Some(names, 25)),
		Detail: strings.Join(details, "\n"),
		Fix: "give each a test with the scenario's title as its name. If a test of another name checks one, " +
			"say so in your last message with a line `COVERS: " + first + " — <test as its runner prints it>`; " +
			"`sluice check` takes the same after --covers. If no test can check one, " +
			"ask a person with `WAIVE: " + proof.ScenarioWaiver + first + " — <reason>`",
	}
	if !slices.ContainsFunc(lacking, func(s *owedScenario) bool { return s.isRefuted }) {
		failure.Waive = waivers
	}
	return []proof.Failure{failure}
}
