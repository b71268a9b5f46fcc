package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/internal/agent"
	"sluice/internal/config"
)

var command = config.Agent{Command: "my-agent {prompt_file}"}

// output is the file of an agent's standard output.
type output struct {
	t    *testing.T
	file *os.File
}

func newOutput(t *testing.T) output {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return output{t, file}
}

// add appends text, and returns the file's path.
func (o output) add(text string) string {
	o.t.Helper()
	if _, err := o.file.WriteString(text); err != nil {
		o.t.Fatal(err)
	}
	return o.file.Name()
}

func TestCommandOutputIsReadOnceAndMadePlain(t *testing.T) {
	call, out := agent.NewCall(command, nil), newOutput(t)
	call.Follow(out.add("\x1b[32mAdded it.\x1b[0m\r\nSTAT"), false)
	got := call.Reply(out.add("US: DONE"), "noise", 0, 0)
	if got.Text != "Added it.\nSTATUS: DONE" || got.Fault != "" || got.Message != "" || got.Usage.Cost() != "unknown" {
		t.Errorf("got %+v", got)
	}
}

func TestCommandThatFailsIsExplainedByStandardError(t *testing.T) {
	got := agent.NewCall(command, nil).Reply(newOutput(t).add("STATUS: DONE\n"), "out of memory\n", 1, 0)
	if got.Fault != agent.Failed || got.Message != "out of memory" {
		t.Errorf("got %+v", got)
	}
}

func TestCommandKeepsTheEndOfAFlood(t *testing.T) {
	flood := strings.Repeat("a line of a very long build log\n", 100_000)
	got := agent.NewCall(command, nil).Reply(newOutput(t).add(flood+"STATUS: BLOCKED\n"), "", 0, 0)
	if status := agent.ReadHandoff(got.Text).Status; status != agent.Blocked || len(got.Text) > len(flood)/10 {
		t.Errorf("kept %d of %d bytes, with the status %q", len(got.Text), len(flood), status)
	}
}
