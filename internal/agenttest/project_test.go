package agenttest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "sluice/internal/cli" // so that Go's cache of test results sees changes to the program
	"sluice/internal/mockmodel"
	"sluice/internal/record"
)

// requirement is the one that the tests deliver, from the example project.
const requirement = "REQ-002"

var examples = filepath.Join("..", "..", "examples")

// project is a repository that holds the example project, after `sluice init`.
type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T) project {
	t.Helper()
	p := project{t, t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS(filepath.Join(examples, "tab"))); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", t.TempDir())
	p.run(0, "git", "init", "-b", "main")
	p.run(0, "git", "config", "user.name", "Test")
	p.run(0, "git", "config", "user.email", "test@example.com")
	p.run(0, "git", "add", ".")
	p.run(0, "git", "commit", "-m", "Start")
	p.run(0, "sluice", "init")
	return p
}

// run returns the output of a program that must end with the given exit code.
func (p project) run(exit int, program string, args ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit {
		p.t.Fatalf("%s: %v, want exit %d\n%s", cmd, err, exit, out)
	}
	return string(out)
}

func (p project) change() *record.Change {
	p.t.Helper()
	var change record.Change
	if err := json.Unmarshal(read(p.t, p.dir, ".git", "sluice", "changes", requirement, "change.json"), &change); err != nil {
		p.t.Fatal(err)
	}
	return &change
}

// calls returns the log's lines about an agent's calls.
func (p project) calls(agent string) []record.Event {
	p.t.Helper()
	var calls []record.Event
	for line := range bytes.Lines(read(p.t, p.dir, ".git", "sluice", "log.jsonl")) {
		var event record.Event
		if err := json.Unmarshal(line, &event); err != nil {
			p.t.Fatal(err)
		}
		if event.Agent == agent {
			calls = append(calls, event)
		}
	}
	return calls
}

// answer returns the step that writes one of the example's prepared files.
func answer(t *testing.T, name string) mockmodel.Write {
	t.Helper()
	return mockmodel.Write{Path: name, Content: string(read(t, examples, "agent", "_answers", requirement, name))}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}
