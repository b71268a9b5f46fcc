package config

import (
	"cmp"
	"slices"
	"strings"

	"sluice/internal/testreport"
)

// Overrides are the command-line flags that take the place of settings.
type Overrides struct {
	Agent       string   `json:"agent,omitempty"` // a native agent's name, or a command
	TestCommand string   `json:"testCommand,omitempty"`
	Jobs        int      `json:"jobs,omitempty"`
	Attempts    int      `json:"attempts,omitempty"`
	Timeout     Duration `json:"timeout,omitzero"`
	Model       string   `json:"model,omitempty"`
	BudgetUSD   float64  `json:"budgetUsd,omitempty"`
}

// With returns the settings as the overrides leave them.
func (s *Settings) With(o Overrides) *Settings {
	out := *s
	out.Limits.Jobs = cmp.Or(o.Jobs, s.Limits.Jobs)
	out.Limits.Attempts = cmp.Or(o.Attempts, s.Limits.Attempts)
	out.Limits.Timeout = cmp.Or(o.Timeout, s.Limits.Timeout)
	out.Limits.BudgetUSD = cmp.Or(o.BudgetUSD, s.Limits.BudgetUSD)
	if o.Agent != "" {
		agent := Agent{Command: o.Agent}
		if slices.Contains(NativeAgents, o.Agent) {
			agent = Agent{Use: o.Agent}
		}
		// The flag names the one agent for every role.
		out.Agent, out.Tiers = Agents{Agent: s.Agent.over(agent), Sticky: s.Agent.Sticky}, Tiers{}
		out.forget("agent")
	}
	out.Agent.Model = cmp.Or(o.Model, out.Agent.Model)
	if command := o.TestCommand; command != "" && command != s.Test.Run {
		out.Test = Suite{Run: command, Paths: s.Test.Paths, Alone: s.Test.Alone, Mutation: s.Test.Mutation}
		out.forget("test")
		switch {
		case strings.Contains(command, "{report}") && s.Test.Report == testreport.JestJSON:
			out.Test.Report = testreport.JestJSON
		case strings.Contains(command, "{report}"):
			out.Test.Report = testreport.JUnit
		case strings.Contains(command, "go test") && strings.Contains(command, " -json"):
			out.Test.Report = testreport.GoJSON
		case strings.HasPrefix(command, "cargo test"):
			out.Test.Report = testreport.Cargo
		}
	}
	return &out
}

// forget drops the lines of a table that a flag replaced, so that no message points at them.
func (s *Settings) forget(table string) {
	kept := map[string]int{}
	for key, line := range s.lines {
		if key != table && !strings.HasPrefix(key, table+".") {
			kept[key] = line
		}
	}
	s.lines = kept
}
