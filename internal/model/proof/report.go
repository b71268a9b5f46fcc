package proof

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
)

// Rule is one part of the proof.
type Rule string

// The rules, in the order in which they are judged.
const (
	Guard  Rule = "guard"
	Kept   Rule = "kept"
	Gained Rule = "gained"
	Caught Rule = "caught"
	Owed   Rule = "owed"
	Checks Rule = "checks"
)

// Report is what a gate found on one commit.
type Report struct {
	Version int        `json:"version"`
	Gate    string     `json:"gate"` // "loop", "merge" or "land"
	OK      bool       `json:"ok"`
	Base    git.ID     `json:"base"`
	Commit  git.ID     `json:"commit"`
	Color   risk.Color `json:"color"`
	// Why says which changed path gives the change its color.
	Why string `json:"why,omitempty"`

	Passed   []Rule    `json:"passed"`
	Skipped  []Rule    `json:"skipped"`
	Failures []Failure `json:"failures"`

	// Code and Tests are the changed files that still exist, by kind.
	Code  []string `json:"code"`
	Tests []string `json:"tests"`
	// Gained names the tests that pass only with the change.
	Gained []string `json:"gained"`
	// GainedUnnamed says that Gained holds a suite that has only an exit code, and so counts no tests.
	GainedUnnamed bool `json:"gainedUnnamed,omitempty"`
	// OnlyChanges names what changed, such as "comments and tests", if that needs no gain.
	OnlyChanges  string        `json:"onlyChanges,omitempty"`
	Probe        Probe         `json:"probe,omitzero"`
	SpecialCases []SpecialCase `json:"specialCases,omitempty"`
	// Scenarios holds each scenario of the requirements, with the tests that stand for it.
	Scenarios []Scenario `json:"scenarios,omitempty"`
	// BuildOnly says that the gained tests never ran without the change, as they did not build or load.
	BuildOnly bool             `json:"buildOnly,omitempty"`
	Flaky     []string         `json:"flaky,omitempty"`
	Waivers   []Waiver         `json:"waivers,omitempty"` // the requests that OK depends on
	Sensitive []risk.Sensitive `json:"sensitive,omitempty"`
	Commands  []Command        `json:"commands"`
	LeftOut   LeftOut          `json:"leftOut,omitzero"`
	// Refused holds the secrets and stray files that Guard found.
	Refused Refusals `json:"refused,omitempty"`
	// Exceptions holds the added lines that make a security scanner look away.
	Exceptions []string `json:"exceptions,omitempty"`
	// Debt holds what is left of each recorded debt, and Paid how much of it is gone.
	Debt  map[string]Debt `json:"-"`
	Owing map[string]int  `json:"owing,omitempty"`
	Paid  map[string]int  `json:"paid,omitempty"`
	// Advice names the settings that would give failed commands what the sandbox kept from them.
	Advice []string `json:"advice,omitempty"`
}

// Failure is a rule that does not hold.
type Failure struct {
	Rule    Rule   `json:"rule"`
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	Fix     string `json:"fix,omitempty"`
	// Private is for people and never for a prompt: what hidden tests said.
	Private string `json:"private,omitempty"`
	// Waive holds the names under which the failure can be waived, if it can.
	Waive []string `json:"waive,omitempty"`
	// Stuck says that the base fails in the same way, so that another attempt cannot help.
	Stuck bool `json:"stuck,omitempty"`
	// Adoptable says that a person may accept what is wrong with the base.
	Adoptable bool `json:"adoptable,omitempty"`
}

// Command is a command that a gate ran.
type Command struct {
	Name string `json:"name"`
	Run  string `json:"run"`
	On   string `json:"on"`
	Exit int    `json:"exit"`
}

// Stuck reports whether some failure is beyond a builder's reach.
func (r *Report) Stuck() bool {
	return slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Stuck })
}

// Waivable returns the names that would waive every failure, or nil if one cannot be waived.
func (r *Report) Waivable() []string {
	var names []string
	for _, failure := range r.Failures {
		if len(failure.Waive) == 0 {
			return nil
		}
		for _, name := range failure.Waive {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Summary names the first failure, one that is stuck before any other.
func (r *Report) Summary() string {
	if len(r.Failures) == 0 {
		return ""
	}
	first := r.Failures[max(slices.IndexFunc(r.Failures, func(f Failure) bool { return f.Stuck }), 0)]
	return fmt.Sprintf("%s: %s", first.Rule, first.Message)
}

// Explain writes out every failure, for the builder and for people.
func (r *Report) Explain() string {
	var parts []string
	for _, f := range r.Failures {
		part := fmt.Sprintf("[%s] %s", f.Rule, f.Message)
		if f.Detail != "" {
			part += "\n" + f.Detail
		}
		if f.Fix != "" {
			part += "\nFix: " + f.Fix
		}
		parts = append(parts, part)
	}
	return strings.Join(append(parts, r.Advice...), "\n\n")
}
