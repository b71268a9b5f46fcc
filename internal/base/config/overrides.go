package config

import (
	"cmp"
	"slices"
	"strings"

	"sluice/internal/base/stack"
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
	Publish     Publish  `json:"publish,omitzero"`
}

// With returns the settings as the overrides leave them.
func (s *Settings) With(o Overrides) *Settings {
	out := *s
	out.Limits.Jobs = cmp.Or(o.Jobs, s.Limits.Jobs)
	out.Limits.Attempts = cmp.Or(o.Attempts, s.Limits.Attempts)
	out.Limits.Timeout = cmp.Or(o.Timeout, s.Limits.Timeout)
	out.Limits.BudgetUSD = cmp.Or(o.BudgetUSD, s.Limits.BudgetUSD)
	out.Publish = Publish{
		Push:      o.Publish.Push || s.Publish.Push,
		Remote:    cmp.Or(o.Publish.Remote, s.Publish.Remote),
		PRCommand: cmp.Or(o.Publish.PRCommand, s.Publish.PRCommand),
	}
	if o.Attempts > 0 { // a number on the command line is the whole number
		out.Limits.Replan = new(false)
	}
	if o.Agent != "" {
		// The flag names the one agent for every role.
		out.Agent, out.Tiers = Agents{Agent: s.Agent.over(agentNamed(o.Agent)), Sticky: s.Agent.Sticky}, Tiers{}
		out.forget("agent")
	}
	out.Agent.Model = cmp.Or(o.Model, out.Agent.Model)
	if command := o.TestCommand; command != "" && command != s.Test.Run {
		format := stack.FormatOf(command, s.Test.Report)
		out.Test = Suite{
			Run: command, Report: format, Paths: s.Test.Paths, Alone: s.Test.Alone, Mutation: s.Test.Mutation,
		}
		out.forget("test")
	}
	return &out
}

// agentNamed returns the native agent of that name, or else takes the text for a command.
func agentNamed(text string) Agent {
	if slices.Contains(NativeAgents, text) {
		return Agent{Use: text}
	}
	return Agent{Command: text}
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
