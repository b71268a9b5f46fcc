//go:build unix

package agent_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/internal/base/config"
	"sluice/internal/base/sandbox"
	"sluice/internal/run/agent"
)

func put(t *testing.T, file, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, file, want string) {
	t.Helper()
	got, _ := os.ReadFile(file)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", file, got, want)
	}
}

func TestACallLeavesOnlyItsSessionAndARefreshedLogin(t *testing.T) {
	for _, c := range []struct {
		agent config.Agent
		// moved, if not empty, is a variable that is set to ~/moved.
		moved, folder, login, session string
	}{
		{config.Agent{Use: "claude"}, "", ".claude", ".credentials.json", "projects/a"},
		{config.Agent{Use: "claude"}, "CLAUDE_CONFIG_DIR", "moved", ".credentials.json", "projects/a"},
		{config.Agent{Use: "codex"}, "CODEX_HOME", "moved", "auth.json", "state_5.sqlite"},
		{config.Agent{Use: "opencode"}, "", ".local/share/opencode", "auth.json", "opencode.db"},
		{config.Agent{Use: "gemini"}, "", ".gemini", "oauth_creds.json", "tmp/a"},
		{config.Agent{Use: "gemini"}, "GEMINI_CLI_HOME", "moved/.gemini", "oauth_creds.json", "tmp/a"},
		{config.Agent{Command: "timeout 9 /opt/bin/codex exec - | tee log"}, "", ".codex", "auth.json", "sessions/a"},
	} {
		users := filepath.Join(sandbox.Real(emptyHome(t)), c.folder)
		if c.moved != "" {
			t.Setenv(c.moved, sandbox.Real("~/moved"))
		}
		put(t, filepath.Join(users, "settings"), "mine")
		put(t, filepath.Join(users, c.session), "mine")
		put(t, filepath.Join(users, c.login), `{"token":"old"}`)
		home := agent.Home{Dir: sandbox.Real(t.TempDir()), Lock: filepath.Join(t.TempDir(), "lock")}

		access, err := home.Prepare(c.agent)
		if err != nil {
			t.Fatal(err)
		}
		view := access.Logins[0].Folder
		if sandbox.WithinAny(users, access.Writable) || !sandbox.WithinAny(users, agent.Folders()) {
			t.Errorf("%+v: the user's folder is writable, or open to other jobs", c)
		}
		wantFile(t, filepath.Join(view, "settings"), "mine")
		wantFile(t, filepath.Join(view, c.session), "")
		put(t, filepath.Join(view, "settings"), "planted")
		put(t, filepath.Join(view, c.session), "the job's")
		put(t, filepath.Join(view, c.login), `{"token":"new"}`)
		if err := home.Clear(c.agent); err != nil {
			t.Fatal(err)
		}
		wantFile(t, filepath.Join(view, c.login), "")
		wantFile(t, filepath.Join(users, c.session), "mine")

		if _, err := home.Prepare(c.agent); err != nil {
			t.Fatal(err)
		}
		wantFile(t, filepath.Join(view, c.session), "the job's")
		for _, dir := range []string{users, view} {
			wantFile(t, filepath.Join(dir, "settings"), "mine")
			wantFile(t, filepath.Join(dir, c.login), `{"token":"new"}`)
		}
	}
}

func TestAnAgentReadsTheLoginOfItsOwnCloud(t *testing.T) {
	for model, want := range map[string]bool{"amazon-bedrock/m": true, "openai/m": false} {
		aws := filepath.Join(sandbox.Real(emptyHome(t)), ".aws")
		put(t, filepath.Join(aws, "credentials"), "")
		access, err := agent.Home{Dir: t.TempDir()}.Prepare(config.Agent{Use: "opencode", Model: model})
		if err != nil || sandbox.WithinAny(aws, access.Readable) != want {
			t.Errorf("%s reads %s: %v", model, strings.Join(access.Readable, ", "), err)
		}
	}
}
