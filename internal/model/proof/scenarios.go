package proof

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Match is how a scenario came by its tests, or why it has none.
type Match string

// Matches. A scenario that has no test for no stated reason has none of them.
const (
	ByName        Match = "name"        // the tests are named after its title or its id
	ByBuilder     Match = "builder"     // a builder or a tester says that they check it
	ByGain        Match = "gain"        // it is its requirement's only one, and they were gained
	ByRequirement Match = "requirement" // the same, and they are named after the requirement or lie in its files
	ByCommand     Match = "command"     // a command that was given the scenario to run passes
	Manual        Match = "manual"      // it is tagged @manual
	Waived        Match = "waived"
)

// Scenario is one scenario of a requirement, and the passing tests that stand for it.
type Scenario struct {
	Requirement string `json:"requirement"`
	// ID is its own, or else its place in the requirement, as in "REQ-001#2".
	ID    string `json:"id"`
	Title string `json:"title"`
	// Tests is empty if it has none.
	Tests []string `json:"tests"`
	Match Match    `json:"match,omitempty"`
	// Unreported says that Tests were only found in the files of a passing suite, which has no report to show them run.
	Unreported bool `json:"unreported,omitempty"`
}

// Name names the scenario in a message.
func (s Scenario) Name() string {
	if s.Title == "" {
		return s.ID
	}
	return s.ID + ` "` + finding.Line(s.Title, 200) + `"`
}

// String says in one line what stands for the scenario.
func (s Scenario) String() string {
	how := map[Match]string{
		ByName: "named after it", ByBuilder: "mapped by the builder", ByGain: "gained, and not named after it",
		ByRequirement: "the requirement's, and not named after it", ByCommand: "a command that is given it to run",
		Manual: "it is tagged @manual", Waived: "waived",
	}[s.Match]
	if s.Unreported {
		how += "; seen only in the file, as the suite has no report"
	}
	line := s.Name() + ": " + cmp.Or(finding.Line(finding.Some(s.Tests, 5), 400), "no test")
	if how == "" {
		return line
	}
	return line + " (" + how + ")"
}

// IsDoubtful reports whether anything less stands for the scenario than reported tests that are named after it.
func (s Scenario) IsDoubtful() bool { return s.Match != ByName || s.Unreported }

// ScenarioLines words the first scenarios, and counts the rest. Those that need a closer look come first.
func ScenarioLines(scenarios []Scenario, most int) []string {
	var doubtful, plain []string
	for _, s := range scenarios {
		if s.IsDoubtful() {
			doubtful = append(doubtful, s.String())
		} else {
			plain = append(plain, s.String())
		}
	}
	lines := slices.Concat(doubtful, plain)
	if len(lines) > most {
		return append(lines[:most], fmt.Sprintf("… and %d more", len(lines)-most))
	}
	return lines
}

// Mapped returns the scenarios for which there is only a builder's word that their tests check them.
func Mapped(scenarios []Scenario) []Scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s Scenario) bool { return s.Match != ByBuilder })
}

// TestsOf returns the reported tests that stand for some scenarios.
func TestsOf(scenarios []Scenario) []string {
	var tests []string
	for _, s := range scenarios {
		if !s.Unreported && s.Match != ByCommand {
			tests = append(tests, s.Tests...)
		}
	}
	return tests
}

// Mapping is a builder's word that a test checks a scenario.
type Mapping struct {
	// Text is "scenario — test". Either may hold a dash, so only a gate, which knows both, can part them.
	Text string `json:"text"`
	// Round counts the messages that held mappings. For each scenario, the last round that names a test counts.
	Round int `json:"round,omitempty"`
}

// WithMappings adds the mappings of one message to earlier ones.
func WithMappings(earlier []Mapping, texts []string) []Mapping {
	round := 0
	for _, mapping := range earlier {
		round = max(round, mapping.Round+1)
	}
	all := slices.DeleteFunc(slices.Clone(earlier), func(m Mapping) bool { return slices.Contains(texts, m.Text) })
	for _, text := range texts {
		all = append(all, Mapping{text, round})
	}
	return all
}

// MappingsOf returns the mappings that would give some scenarios their tests again.
func MappingsOf(scenarios []Scenario) []Mapping {
	var all []Mapping
	for _, s := range Mapped(scenarios) {
		name := s.Requirement + " " + s.Title // a place may have changed since
		if s.Title == "" {
			name = s.ID
		}
		for _, test := range s.Tests {
			all = append(all, Mapping{Text: name + " — " + test})
		}
	}
	return all
}

// ScenarioWaiver starts the name under which a scenario is excused from having a test.
const ScenarioWaiver = "scenario:"

// Scenario returns the scenario that the waiver is for, if it is for one.
func (w Waiver) Scenario() (string, bool) {
	return strings.CutPrefix(strings.ToLower(w.Name), ScenarioWaiver)
}

// ExcusesRequirement reports whether the waiver would let a requirement go without a test, which only a person may.
func (w Waiver) ExcusesRequirement() bool {
	_, ofScenario := w.Scenario()
	return ofScenario || w.IsOfRule()
}
