package config_test

import (
	"testing"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
)

func TestAgentFor(t *testing.T) {
	const claude = "agent.use = 'claude'\n"
	type agent = config.Agent
	for _, c := range []struct {
		name, settings, role, color string
		want                        agent
	}{
		{"standard by default", claude, "builder", "yellow", agent{Use: "claude", Model: "sonnet"}},
		{"capable in red", claude, "builder", "red", agent{Use: "claude", Model: "opus"}},
		{"a named model holds in red", claude + "agent.model = 'mine'", "builder", "red", agent{Use: "claude", Model: "mine"}},
		{"a command has no model", "agent.command = 'mine'", "builder", "red", agent{Command: "mine"}},
		{"a role inherits", claude + "agent.effort = 'low'\nagent.builder.model = 'mine'", "builder", "green", agent{Use: "claude", Model: "mine", Effort: "low"}},
		{"another role is untouched", claude + "agent.builder.model = 'mine'", "reviewer", "yellow", agent{Use: "claude", Model: "sonnet"}},
		{"a color beats its role", claude + "agent.builder.model = 'wide'\nagent.builder.red.model = 'narrow'", "builder", "red", agent{Use: "claude", Model: "narrow"}},
		{"another color is untouched", claude + "agent.builder.red.model = 'narrow'", "builder", "yellow", agent{Use: "claude", Model: "sonnet"}},
		{"another agent inherits no model or effort", claude + "agent.model = 'opus'\nagent.effort = 'max'\nagent.reviewer.use = 'codex'", "reviewer", "yellow", agent{Use: "codex", Model: "gpt-6.2-sol"}},
		{"the same agent does", claude + "agent.model = 'opus'\nagent.reviewer.use = 'claude'", "reviewer", "yellow", agent{Use: "claude", Model: "opus"}},
		{"a command replaces an agent", claude + "agent.reviewer.command = 'mine'", "reviewer", "yellow", agent{Command: "mine"}},
		{"an agent replaces a command", "agent.command = 'mine'\nagent.reviewer.use = 'claude'", "reviewer", "red", agent{Use: "claude", Model: "opus"}},

		{"a tier picks the model", claude + "agent.tier = 'fast'", "builder", "yellow", agent{Use: "claude", Model: "haiku"}},
		{"a narrower tier beats a wider model", claude + "agent.model = 'mine'\nagent.builder.green.tier = 'fast'", "builder", "green", agent{Use: "claude", Model: "haiku"}},
		{"a narrower model beats a wider tier", claude + "agent.tier = 'fast'\nagent.builder.model = 'mine'", "builder", "green", agent{Use: "claude", Model: "mine"}},
		{"a tier carries over to another agent", claude + "agent.tier = 'fast'\nagent.builder.use = 'codex'", "builder", "yellow", agent{Use: "codex", Model: "gpt-6-luna"}},
		{"a tier can be redefined", claude + "tiers.capable = {model = 'mine', effort = 'high'}", "builder", "red", agent{Use: "claude", Model: "mine", Effort: "high"}},
		{"a tier can name another agent", claude + "agent.model = 'opus'\ntiers.capable.use = 'codex'", "builder", "red", agent{Use: "codex", Model: "gpt-6.3-astra"}},
		{"a role's agent beats its tier's", claude + "agent.builder = {use = 'gemini', tier = 'fast'}\ntiers.fast = {use = 'codex', model = 'mine'}", "builder", "yellow", agent{Use: "gemini", Model: "flash-lite"}},
		{"opencode keeps its model for a tier that names none", "agent = {use = 'opencode', model = 'a/b', builder.tier = 'fast'}", "builder", "yellow", agent{Use: "opencode", Model: "a/b"}},

		{"a reviewer is raised from the fast tier", claude + "agent.tier = 'fast'", "reviewer", "yellow", agent{Use: "claude", Model: "sonnet"}},
		{"and from a fast model", claude + "agent.model = 'claude-haiku-4-5'", "reviewer", "yellow", agent{Use: "claude", Model: "sonnet"}},
		{"but not from a model named for it", claude + "agent.reviewer.model = 'haiku'", "reviewer", "yellow", agent{Use: "claude", Model: "haiku"}},
		{"gemini is no mini", "agent = {use = 'gemini', model = 'gemini-3-pro'}", "reviewer", "yellow", agent{Use: "gemini", Model: "gemini-3-pro"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			settings, err := config.Parse(&document.Document{Text: "version = 1\n" + c.settings + "\n"})
			if err != nil {
				t.Fatal(err)
			}
			got := settings.AgentFor(c.role, c.color)
			if got.Tier = ""; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}
