package agent_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/run/agent"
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
	call, out := agent.NewCall(command, nil, agent.Home{}), newOutput(t)
	call.Follow(out.add("\x1b[32mAdded it.\x1b[0m\r\nSTAT"), false)
	got := call.Reply(out.add("US: DONE"), "noise", 0, 0)
	if got.Text != "Added it.\nSTATUS: DONE" || got.Fault != "" || got.Message != "" || got.Usage.Cost() != "unknown" {
		t.Errorf("got %+v", got)
	}
}

func TestCommandThatFailsIsExplainedByStandardError(t *testing.T) {
	got := agent.NewCall(command, nil, agent.Home{}).Reply(newOutput(t).add("STATUS: DONE\n"), "out of memory\n", 1, 0)
	if got.Fault != agent.Failed || got.Message != "out of memory" {
		t.Errorf("got %+v", got)
	}
}

func TestCommandKeepsTheEndOfAFlood(t *testing.T) {
	flood := strings.Repeat("a line of a very long build log\n", 100_000)
	got := agent.NewCall(command, nil, agent.Home{}).Reply(newOutput(t).add(flood+"STATUS: BLOCKED\n"), "", 0, 0)
	if status := agent.ReadHandoff(got.Text).Status; status != agent.Blocked || len(got.Text) > len(flood)/10 {
		t.Errorf("kept %d of %d bytes, with the status %q", len(got.Text), len(flood), status)
	}
}

func TestCommandTellsOfAUsageLimitByItsExitCode(t *testing.T) {
	for _, c := range []struct {
		exit   int
		stderr string
		fault  agent.Fault
		reset  bool
	}{
		{75, "", agent.UsageLimit, false},
		{75, "out of quota\nRETRY_AFTER: 3600\n\n", agent.UsageLimit, true},
		{75, "RETRY_AFTER: 3600\nout of quota\n", agent.UsageLimit, false},
		{75, "RETRY_AFTER: soon\n", agent.UsageLimit, false},
		{1, "429 usage limit\nRETRY_AFTER: 3600\n", agent.Failed, false},
	} {
		before := time.Now()
		got := agent.NewCall(command, nil, agent.Home{}).Reply(newOutput(t).add("RETRY_AFTER: 3600\n"), c.stderr, c.exit, 0)
		if got.Fault != c.fault || got.Message == "" || got.ResetAt.IsZero() == c.reset || c.reset && got.ResetAt.Before(before.Add(time.Hour)) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestCommandIsToldOfItsModel(t *testing.T) {
	invocation := invoke(t, agent.Request{Agent: config.Agent{
		Command: `printf '%s|' {model} "$SLUICE_MODEL" "$SLUICE_EFFORT" "$SLUICE_TIER"`, Model: "a b;c", Effort: "high", Tier: config.Fast,
	}})
	cmd := exec.CommandContext(t.Context(), invocation.Argv[0], invocation.Argv[1:]...)
	cmd.Env = invocation.Env
	if out, err := cmd.Output(); string(out) != "a b;c|a b;c|high|fast|" {
		t.Errorf("got %q, %v", out, err)
	}
}
