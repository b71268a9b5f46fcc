package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// scenarioSearch finds the tests that stand for some scenarios.
type scenarioSearch struct {
	evidence *Evidence
	owed     []*owedScenario
	tests    witnesses
	names    scenarioNames
	// places holds where the owed scenarios with each title are, by its key.
	places map[string][]string
	// usedElsewhere marks the keys of titles that other requirements' scenarios have.
	usedElsewhere map[string]bool
}

func newScenarioSearch(e *Evidence, owed []*owedScenario, tests witnesses) (*scenarioSearch, error) {
	view, err := e.Project.At(e.realBase)
	if err != nil {
		return nil, fmt.Errorf("read the other requirements' scenarios: %w", err)
	}
	search := &scenarioSearch{
		evidence: e, owed: owed, tests: tests,
		places: map[string][]string{}, usedElsewhere: map[string]bool{},
	}
	for _, s := range owed {
		search.names = search.names.with(s.id, s.title)
		if s.title != nil {
			search.places[s.title.key] = sortedSet(append(search.places[s.title.key], s.source.Place()))
		}
	}
	for _, r := range view.Spec().Requirements {
		for _, other := range r.Scenarios {
			search.addRival(other)
		}
	}
	return search, nil
}

// addRival lets another scenario keep its tests, if an owed title stands in its own.
func (s *scenarioSearch) addRival(other *spec.Scenario) {
	key := titleKey(other.Name)
	if s.usedElsewhere[key] || slices.Contains(s.places[key], other.Place()) {
		return
	}
	for owed := range s.places {
		if strings.Contains(key, owed) {
			s.usedElsewhere[key] = true
			s.names = s.names.with(titleName(other.Name))
			return
		}
	}
}

// run tries the surest ways first. A mapping comes last, since someone has to check it.
func (s *scenarioSearch) run(ctx context.Context) error {
	s.takeNamed(s.tests.reportedByName(s.names))
	if err := s.takeCommands(ctx); err != nil {
		return err
	}
	s.takeForOnlyScenarios()
	if len(s.open()) == 0 {
		return nil
	}
	inFiles, err := s.tests.filesByName(s.evidence, s.names)
	if err != nil {
		return err
	}
	s.takeNamed(inFiles)
	for _, scenario := range s.open() {
		tests, unknown, err := s.tests.mappedTo(scenario, s.evidence.Mappings)
		if err != nil {
			return err
		}
		if len(unknown) > 0 {
			scenario.doubt = "it is mapped to a test that was not run: " + finding.Some(unknown, 5)
		}
		scenario.take(proof.ByBuilder, tests)
		scenario.isRefuted = false // it may have been the wrong test
	}
	return nil
}

func (s *scenarioSearch) open() []*owedScenario {
	return only(s.owed, (*owedScenario).isOpen)
}

func (s *scenarioSearch) takeNamed(byKey map[string][]witness) {
	for _, scenario := range s.open() {
		var tests []witness
		if scenario.id != nil {
			tests = byKey[scenario.id.key]
		}
		if scenario.title != nil {
			tests = slices.Concat(tests, s.withTitle(scenario, byKey[scenario.title.key]))
		}
		scenario.take(proof.ByName, tests)
	}
}

// withTitle returns those of the tests with a scenario's title that are not another's with the same title.
func (s *scenarioSearch) withTitle(scenario *owedScenario, tests []witness) []witness {
	key := scenario.title.key
	if s.usedElsewhere[key] {
		isOwn := s.testsOf(scenario.requirement)
		tests = only(tests, func(test witness) bool { return test.isNew && test.passed || isOwn(test) })
	}
	count := 0
	for _, test := range tests {
		count += max(test.Counts().Passed, 1)
	}
	if count > 0 && count < len(s.places[key]) {
		scenario.doubt = "several scenarios have this title, and fewer tests do"
		return nil
	}
	return tests
}

// testsOf tells the tests that are named after a requirement, or lie in the files that its rows name.
func (s *scenarioSearch) testsOf(r *spec.Requirement) func(witness) bool {
	ids, _ := namesOf(r)
	isInFiles := inFiles(s.tests.head, r.TestFiles())
	return func(test witness) bool {
		name := asWords(test.ID() + " " + test.File)
		carriesID := slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(name, id) })
		return carriesID || isInFiles(test.Test)
	}
}

// takeForOnlyScenarios serves the requirements that have one scenario, for which no name is needed. In a plan, each of
// them uses up a gained test.
func (s *scenarioSearch) takeForOnlyScenarios() {
	spare := slices.Clone(s.tests.gained)
	useUp := func(tests ...string) {
		spare = slices.DeleteFunc(spare, func(name string) bool { return slices.Contains(tests, name) })
	}
	for _, scenario := range s.owed {
		useUp(scenario.Tests...)
	}
	var left []*owedScenario
	for _, scenario := range s.open() {
		if len(scenario.requirement.Scenarios) > 1 || scenario.source.IsManual() {
			continue
		}
		passing := only(s.tests.reported, func(test witness) bool { return test.passed && !test.Whole })
		own := only(passing, s.testsOf(scenario.requirement))
		gained := only(own, func(test witness) bool { return slices.Contains(spare, test.Label) })
		switch {
		case len(gained) > 0:
			scenario.take(proof.ByGain, gained)
			useUp(gained[0].Label)
		case len(s.tests.gained) == 0:
			scenario.take(proof.ByRequirement, own)
		default:
			left = append(left, scenario)
		}
	}
	// A suite that has only an exit code may hold any number of tests.
	isSuite := func(name string) bool {
		return !slices.ContainsFunc(s.tests.reported, func(test witness) bool { return test.Label == name })
	}
	if len(spare) >= len(left) || slices.ContainsFunc(spare, isSuite) {
		for _, scenario := range left {
			scenario.Match, scenario.Tests = proof.ByGain, spare
		}
	}
}

// takeCommands serves the scenarios that a passing command is given to run. Where it has a report, that shows
// which it ran.
func (s *scenarioSearch) takeCommands(ctx context.Context) error {
	e := s.evidence
	var commands []Command
	for _, suite := range e.Suites {
		if config.PerTask(suite.settings.Run) && suite.settings.Report == "" {
			commands = append(commands, suite.command(wholeSuite))
		}
	}
	for _, check := range e.Settings.AllChecks(true) {
		for _, values := range e.valuesFor(check.Command) {
			line := job.Command{Line: check.Command, Values: values}
			commands = append(commands, Command{Key: check.Key, Command: line})
		}
	}
	for _, command := range commands {
		for _, scenario := range s.open() {
			if !scenario.isGivenTo(command) {
				continue
			}
			result, err := e.Execute(ctx, e.HeadTree(), command)
			if err != nil {
				return err
			}
			if result.Green() {
				scenario.Match, scenario.Tests = proof.ByCommand, []string{command.Key}
			}
		}
	}
	return nil
}

// isGivenTo reports whether a command is told to run the scenario: by its file, by its own id, or by one of its tags.
// Any other use of a requirement's id picks tests, which may be for some scenarios only.
func (s *owedScenario) isGivenTo(command Command) bool {
	if !slices.Contains(command.Values["req"], s.Requirement) || s.source.IsManual() {
		return false
	}
	uses := func(name string) bool { return strings.Contains(command.Line, "{"+name+"}") }
	picksTagged := func(name string) bool {
		byTag := strings.Contains(command.Line, "@{"+name+"}") || uses(name) && strings.Contains(command.Line, "tags")
		return byTag && slices.ContainsFunc(command.Values[name], s.source.HasTag)
	}
	if uses("scenario") {
		return slices.Contains(command.Values["scenario"], s.ID) || picksTagged("scenario")
	}
	return uses("feature_file") || picksTagged("req")
}
