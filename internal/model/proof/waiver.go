package proof

import (
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// The names under which a rule is waived, and under which all the old tests are that had to change.
const (
	GainedWaiver   = "gained"
	CaughtWaiver   = "caught"
	OldTestsWaiver = "old tests"
)

// Waiver excuses a test from Kept, or a change from Gained or Caught.
type Waiver struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Tests names what the waiver turned out to cover.
	Tests []string `json:"tests,omitempty"`
	// GrantedBy is "reviewer" or a person's name; empty while it is only asked for.
	GrantedBy string `json:"grantedBy,omitempty"`
	// Channel is how a person granted it.
	Channel string `json:"channel,omitempty"`
}

// Is reports whether the waiver has this name, give or take letter case and spacing.
func (w Waiver) Is(name string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(w.Name), " "), strings.Join(strings.Fields(name), " "))
}

// Covers says which tests it turned out to cover, such as " (covers a, b)". It is "" if its name says it all.
func (w Waiver) Covers() string {
	if len(w.Tests) == 0 || len(w.Tests) == 1 && w.Is(w.Tests[0]) {
		return ""
	}
	return " (covers " + finding.Line(finding.Some(w.Tests, 8), 600) + ")"
}

// IsOfRule reports whether it waives a whole rule, and no test.
func (w Waiver) IsOfRule() bool { return w.Is(GainedWaiver) || w.Is(CaughtWaiver) }

// IsAmong reports whether some names, as a reviewer wrote them, grant the waiver: by its own name, or by that of
// each test that it covers.
func (w Waiver) IsAmong(names []string) bool {
	isNamed := func(test string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return NamesTest(name, test, "") })
	}
	if slices.ContainsFunc(names, w.Is) {
		return true
	}
	return len(w.Tests) > 0 && !slices.ContainsFunc(w.Tests, func(test string) bool { return !isNamed(test) })
}
