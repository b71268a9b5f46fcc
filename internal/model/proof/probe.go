package proof

import (
	"fmt"

	"sluice/internal/base/finding"
)

// Probe is what came of running tests on faults that were put into the changed lines.
type Probe struct {
	// Caught counts the faults on which a test failed by an assertion, and Survived those on which all passed.
	Caught   int `json:"caught"`
	Survived int `json:"survived"`
	// Unclear counts those that did not build, crashed or hung, and Untried those beyond the budget.
	Unclear int `json:"unclear,omitempty"`
	Untried int `json:"untried,omitempty"`
	// OldCodeCrashes says that a gained test crashes a changed function as it was, which shows the fix of a crash.
	OldCodeCrashes bool `json:"oldCodeCrashes,omitempty"`
	// Survivors holds those that matter most.
	Survivors []Survivor `json:"survivors,omitempty"`
	// Idle holds the gained tests that caught none of the faults that were tried.
	Idle Names `json:"idle,omitzero"`
	// Uncaught holds the functions of a red change in which no fault was caught.
	Uncaught Names `json:"uncaught,omitzero"`
	// NotProbed says why nothing was shown, and Unprobed holds the changed files that no fault could be put into.
	NotProbed string `json:"notProbed,omitempty"`
	Unprobed  Names  `json:"unprobed,omitzero"`
	// Seconds is how long the runs took, added up. A proof file leaves it out, so that it is the same each time.
	Seconds float64 `json:"seconds,omitempty"`
}

// Survivor is a fault that the tests do not notice.
type Survivor struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Kind string `json:"kind"`
	// Before is the line as it is, and After as the fault has it. That is empty if the fault drops it.
	Before string `json:"before"`
	After  string `json:"after"`
	// OnlyGained says that the other tests were not run on it, and may catch it.
	OnlyGained bool `json:"onlyGained,omitempty"`
}

// Place says where the fault is and of what kind.
func (s Survivor) Place() string {
	place := fmt.Sprintf("%s:%d, %s", finding.Line(s.File, 200), s.Line, s.Kind)
	if s.OnlyGained {
		place += " (only the gained tests were run)"
	}
	return place
}

// String shows the fault as a small diff.
func (s Survivor) String() string {
	text := s.Place() + "\n- " + finding.Line(s.Before, 240)
	if s.After != "" {
		text += "\n+ " + finding.Line(s.After, 240)
	}
	return text
}

// ShowSurvivors shows each survivor that is kept, and counts the rest.
func (p Probe) ShowSurvivors() []string {
	var shown []string
	for _, survivor := range p.Survivors {
		shown = append(shown, survivor.String())
	}
	if more := p.Survived - len(p.Survivors); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return shown
}

// Caveats says what the probing leaves open, besides the survivors.
func (p Probe) Caveats() []string {
	var lines []string
	if p.Idle.Count > 0 {
		lines = append(lines, "Caught none of the faults tried, and may assert nothing: "+p.Idle.String())
	}
	if p.Uncaught.Count > 0 {
		lines = append(lines, "No fault was caught in: "+p.Uncaught.String())
	}
	if p.Unprobed.Count > 0 && p.NotProbed == "" {
		lines = append(lines, "Not probed, as no fault can be made there: "+p.Unprobed.String())
	}
	return lines
}

// Summary says in a few words what the probing showed. It is "" if none was due.
func (p Probe) Summary() string {
	tried := p.Caught + p.Survived
	summary := fmt.Sprintf("%d of %s caught", p.Caught, finding.Count(tried, "fault"))
	switch {
	case p.NotProbed != "":
		return "not probed (" + p.NotProbed + ")"
	case p.OldCodeCrashes && tried == 0:
		return "the old code crashes"
	case p.OldCodeCrashes:
		summary = "the old code crashes, " + summary
	case tried+p.Unclear == 0:
		return ""
	}
	if p.Untried > 0 {
		summary += fmt.Sprintf(" (%d more not tried)", p.Untried)
	}
	return summary
}

// SpecialCase is a literal that new code compares something with, and that stands elsewhere only in the new tests.
type SpecialCase struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Literal string `json:"literal"`
}

func (s SpecialCase) String() string {
	return fmt.Sprintf("%s:%d compares with %s", s.File, s.Line, finding.Line(s.Literal, 120))
}
