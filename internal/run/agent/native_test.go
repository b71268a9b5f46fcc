package agent_test

import (
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/config"
	"sluice/internal/run/agent"
)

// emptyHome keeps a test from the agents' folders of the user.
func emptyHome(t *testing.T) string {
	t.Helper()
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
		"OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "CLAUDE_CODE_USE_BEDROCK", "PATH",
	} {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func invoke(t *testing.T, request agent.Request) agent.Invocation {
	t.Helper()
	request.Temp = t.TempDir()
	invocation, err := agent.NewCall(request.Agent, nil, agent.Home{}).Invoke(request)
	if err != nil {
		t.Fatal(err)
	}
	return invocation
}

func TestAgentsGetOnlyTheirOwnSecrets(t *testing.T) {
	emptyHome(t)
	all := []string{"ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "GROQ_API_KEY", "AWS_SECRET_ACCESS_KEY", "ANTHROPIC_ADMIN_KEY", "GITHUB_TOKEN"}
	for who, want := range map[config.Agent][]string{
		{Command: "my-agent"}:                        all,
		{Use: "claude"}:                              {"ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"},
		{Use: "codex"}:                               {"OPENAI_API_KEY"},
		{Use: "gemini"}:                              {"GEMINI_API_KEY"},
		{Use: "opencode", Model: "groq/m"}:           {"GROQ_API_KEY"},
		{Use: "opencode", Model: "amazon-bedrock/m"}: {"AWS_SECRET_ACCESS_KEY"},
	} {
		if got := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !agent.NeedsSecret(who, name) }); !slices.Equal(got, want) {
			t.Errorf("%+v gets %q, want %q", who, got, want)
		}
	}
}

func TestClaudeMayRunOnlyTheProjectsPrograms(t *testing.T) {
	request := agent.Request{Agent: config.Agent{Use: "claude"}, Commands: []string{"go vet ./... && go test ./...", "CI=1 npm test | tee log", "$RUNNER x"}}
	for readOnly, want := range map[bool][]string{false: {"Bash(sluice check *)", "Bash(go *)", "Bash(npm *)", "Bash(tee *)"}, true: {}} {
		request.ReadOnly = readOnly
		if got := slices.DeleteFunc(invoke(t, request).Argv, func(arg string) bool { return !strings.Contains(arg, "Bash") }); !slices.Equal(got, want) {
			t.Errorf("read-only %t: got %q, want %q", readOnly, got, want)
		}
	}
}
