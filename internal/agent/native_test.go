package agent_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sluice/internal/agent"
	"sluice/internal/config"
	"sluice/internal/sandbox"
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
	invocation, err := agent.NewCall(request.Agent, nil).Invoke(request)
	if err != nil {
		t.Fatal(err)
	}
	return invocation
}

func TestState(t *testing.T) {
	for _, c := range []struct {
		agent           config.Agent
		variable        string // is set to "moved"
		granted, denied string
	}{
		{config.Agent{Use: "claude"}, "CLAUDE_CONFIG_DIR", "moved/projects", ".claude/projects"},
		{config.Agent{Use: "codex"}, "", ".codex", ".claude/projects"},
		{config.Agent{Use: "codex"}, "CODEX_HOME", "moved", ".codex"},
		{config.Agent{Use: "opencode"}, "", ".local/share/opencode", ".config/opencode"},
		{config.Agent{Use: "opencode"}, "XDG_DATA_HOME", "moved/opencode", "moved/other"},
		{config.Agent{Use: "gemini"}, "GEMINI_CLI_HOME", "moved/.gemini", ".gemini"},
		{config.Agent{Command: "timeout 9 /opt/bin/codex exec - | tee log"}, "", ".codex", ".gemini"},
	} {
		home := emptyHome(t)
		if c.variable != "" {
			t.Setenv(c.variable, filepath.Join(home, "moved"))
		}
		policy := sandbox.Policy{Writable: invoke(t, agent.Request{Agent: c.agent, Confined: true}).State}
		if !policy.Allows(filepath.Join(home, c.granted)) || policy.Allows(filepath.Join(home, c.denied)) {
			t.Errorf("%+v: the state is %q", c, policy.Writable)
		}
		for _, dir := range policy.Writable {
			if _, err := os.Stat(dir); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestClaudesSettingsAreWritableOnlyBesideAStoredLogin(t *testing.T) {
	dir := filepath.Join(emptyHome(t), ".claude")
	writable := func() bool {
		state := invoke(t, agent.Request{Agent: config.Agent{Use: "claude"}, Confined: true}).State
		return sandbox.Policy{Writable: state}.Allows(filepath.Join(dir, "settings.json"))
	}
	if inKeychain := runtime.GOOS == "darwin"; writable() != inKeychain {
		t.Errorf("without a stored login, writable is not %t", inKeychain)
	}
	if err := os.WriteFile(filepath.Join(dir, ".credentials.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if !writable() {
		t.Error("a stored login cannot be refreshed")
	}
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
