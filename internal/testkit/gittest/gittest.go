// Package gittest makes real repositories for tests.
package gittest

import (
	"os"
	"path/filepath"
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/base/proc"
)

// Repo is a scratch repository on the branch main.
type Repo struct {
	*git.Repo
	t testing.TB
}

// New returns an empty repository, and keeps the user's home and git settings away from the test.
func New(t testing.TB, initArgs ...string) Repo {
	t.Helper()
	home, dir := t.TempDir(), t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "",
		"SLUICE_WORKSPACES": filepath.Join(home, "workspaces"), "SLUICE_ROLE": "",
		"GIT_CONFIG_GLOBAL": filepath.Join(home, "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1",
	} {
		t.Setenv(name, value)
	}
	const identity = "[user]\nname = Test\nemail = test@example.com\n"
	if err := os.WriteFile(filepath.Join(home, "gitconfig"), []byte(identity), 0o600); err != nil {
		t.Fatal(err)
	}
	create := proc.Cmd{Argv: append([]string{"git", "init", "-qb", "main"}, initArgs...), Dir: dir, Env: git.Environ()}
	if _, err := create.Output(t.Context()); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return Repo{repo, t}
}

// Git runs git in the checkout and returns its output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Run(r.t.Context(), args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// Save writes files and commits all that there is.
func (r Repo) Save(files map[string]string) git.ID {
	r.t.Helper()
	for name, content := range files {
		file := filepath.Join(r.Top, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "Save")
	return git.ID(r.Git("rev-parse", "HEAD"))
}
