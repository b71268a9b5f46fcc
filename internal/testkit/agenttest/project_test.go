package agenttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sluice/internal/model/change"
	"sluice/internal/state/record"
	"sluice/internal/testkit/mockmodel"
	_ "sluice/internal/ui/cli" // so that Go's cache of test results sees changes to the program
)

// requirement is the one that the tests deliver, from the example project.
const requirement = "REQ-002"

var examples = filepath.Join("..", "..", "..", "examples")

// project is a repository that holds the example project, with an agent and the model that answers it.
type project struct {
	t     *testing.T
	dir   string
	cli   cli
	model *mockmodel.Model
	// sent holds the bodies of the agent's requests.
	sent *recorder
}

// newProject runs `sluice init`, and then adds settings. A run never waits for more than ten seconds.
func newProject(t *testing.T, cli cli, settings string) project {
	t.Helper()
	p := project{t, t.TempDir(), cli, &mockmodel.Model{}, &recorder{}}
	if err := os.CopyFS(p.dir, os.DirFS(filepath.Join(examples, "tab"))); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(p.sent.before(p.model))
	t.Cleanup(server.Close)
	// Whatever else an agent asks for ends here too.
	t.Setenv("HTTPS_PROXY", server.URL)
	t.Setenv("NO_PROXY", "127.0.0.1")
	fill := strings.NewReplacer("{url}", server.URL, "{hook}", "echo $SLUICE_ROLE >>"+p.hookLog())
	for name, value := range cli.env {
		t.Setenv(name, fill.Replace(value))
	}
	for path, content := range cli.files {
		if inHome, found := strings.CutPrefix(path, "~/"); found {
			write(t, filepath.Join(os.Getenv("HOME"), inHome), fill.Replace(content))
		} else {
			write(t, filepath.Join(p.dir, path), fill.Replace(content))
		}
	}
	write(t, p.hookLog(), "")
	t.Setenv("TMPDIR", t.TempDir())
	p.run(0, "git", "init", "-b", "main")
	p.run(0, "git", "config", "user.name", "Test")
	p.run(0, "git", "config", "user.email", "test@example.com")
	p.run(0, "git", "add", ".")
	p.run(0, "git", "commit", "-m", "Start")
	p.run(0, "sluice", "init", "--model="+cli.model)
	for _, role := range []string{"builder", "reviewer"} {
		settings += fmt.Sprintf("\n[agent.%s]\neffort = %q\n", role, cli.effort)
	}
	file := filepath.Join(p.dir, "sluice.toml")
	write(t, file, fmt.Sprintf("%s\n[limits]\nwait = \"10s\"\n[sandbox]\nwritable = [%q]\n%s", read(t, file), p.hookLog(), settings))
	p.run(0, "git", "commit", "-am", "Adjust the settings")
	return p
}

// hookLog is where the agent's hooks and MCP servers note the role that they were started for.
func (p project) hookLog() string { return filepath.Join(os.Getenv("HOME"), "hooks.log") }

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

func (p project) change() *change.Change {
	p.t.Helper()
	var c change.Change
	if err := json.Unmarshal(read(p.t, p.dir, ".git", "sluice", "changes", requirement, "change.json"), &c); err != nil {
		p.t.Fatal(err)
	}
	return &c
}

// calls returns the log's lines about the agent's calls.
func (p project) calls() []record.LogLine {
	p.t.Helper()
	var calls []record.LogLine
	for line := range bytes.Lines(read(p.t, p.dir, ".git", "sluice", "log.jsonl")) {
		var event record.LogLine
		if err := json.Unmarshal(line, &event); err != nil {
			p.t.Fatal(err)
		}
		if event.Agent == p.cli.name {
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

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}
