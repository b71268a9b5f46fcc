package agent_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/internal/agent"
	"sluice/internal/config"
	"sluice/internal/record"
)

var claude = config.Agent{Use: "claude"}

// stream returns the path of what Claude Code 2.1.358 printed against package mockmodel, less most
// of the fields that Sluice does not read.
func stream(name string) string { return filepath.Join("testdata", "claude", name+".jsonl") }

func TestClaudeStreams(t *testing.T) {
	const stderr = "what it said on standard error"
	for _, c := range []struct {
		stream   string
		exit     int
		hopeless bool
		fault    agent.Fault
		text     string
		message  string
		usage    record.Usage
	}{
		{stream: "done", text: "Wrote a.txt.\n\nSTATUS: DONE", usage: record.Usage{TokensIn: 2400, TokensCache: 1000, TokensOut: 140, CostUSD: 0.0063}},
		{stream: "interrupted", fault: agent.Failed, message: "stop_reason=tool_use", usage: record.Usage{TokensIn: 1200, TokensCache: 500, TokensOut: 70, CostUSD: 0.00315}},
		{stream: "bad-key", exit: 1, fault: agent.BadLogin, message: "401"},
		{stream: "bad-key-retrying", exit: 143, hopeless: true, fault: agent.BadLogin, message: "401", usage: record.Usage{Unpriced: 1}},
		{stream: "usage-limit", exit: 1, fault: agent.UsageLimit, message: "usage limit"},
		{stream: "outage", exit: 1, fault: agent.Broken, message: "500"},
		{stream: "outage-retrying", exit: 143, fault: agent.Failed, message: stderr, usage: record.Usage{Unpriced: 1}},
		{stream: "bad-request", exit: 1, fault: agent.Failed, message: "400"},
	} {
		t.Run(c.stream, func(t *testing.T) {
			call := agent.NewCall(claude, nil)
			if got := call.Follow(stream(c.stream), false); got != c.hopeless {
				t.Errorf("hopeless = %t", got)
			}
			got := call.Reply(stream(c.stream), stderr, c.exit, 2*time.Second)
			if got.Fault != c.fault || got.Text != c.text || !strings.Contains(got.Message, c.message) {
				t.Errorf("got %+v, want the fault %q, the text %q and %q in the message", got, c.fault, c.text, c.message)
			}
			if got.Session == "" || got.Model != "claude-sonnet-5-6" {
				t.Errorf("session %q, model %q", got.Session, got.Model)
			}
			c.usage.Calls, c.usage.Seconds = 1, 2
			if got.Usage.CostUSD = math.Round(got.Usage.CostUSD*1e6) / 1e6; got.Usage != c.usage {
				t.Errorf("usage = %+v, want %+v", got.Usage, c.usage)
			}
		})
	}
}

func TestClaudeGetsOneRetryOfItsLogin(t *testing.T) {
	recorded, err := os.ReadFile(stream("bad-key-retrying"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.SplitAfter(string(recorded), "\n")
	call, out := agent.NewCall(claude, nil), newOutput(t)
	half := len(lines[2]) / 2
	for i, piece := range []string{lines[0], lines[1], lines[2][:half]} {
		if call.Follow(out.add(piece), false) {
			t.Fatalf("hopeless after piece %d", i)
		}
	}
	if !call.Follow(out.add(lines[2][half:]), false) {
		t.Error("not hopeless after the second retry")
	}
}

func TestClaudeThatNeverStartsIsBroken(t *testing.T) {
	got := agent.NewCall(claude, nil).Reply(newOutput(t).add("not JSON\n"), "error: unknown option\n", 1, 0)
	if got.Fault != agent.Broken || got.Message != "error: unknown option" {
		t.Errorf("got %+v", got)
	}
}

func TestClaudeResultFollowsAHugeLine(t *testing.T) {
	recorded, err := os.ReadFile(stream("done"))
	if err != nil {
		t.Fatal(err)
	}
	out := newOutput(t).add(`{"type":"user","text":"` + strings.Repeat("x", 5<<20) + "\"}\n" + string(recorded))
	if got := agent.NewCall(claude, nil).Reply(out, "", 0, 0); got.Fault != "" || !strings.HasSuffix(got.Text, "STATUS: DONE") {
		t.Errorf("got %+v", got)
	}
}

func TestClaudeMayRunOnlyTheProjectsPrograms(t *testing.T) {
	request := agent.Request{Agent: claude, Commands: []string{"go vet ./... && go test ./...", "CI=1 npm test | tee log", "$RUNNER x"}}
	for readOnly, want := range map[bool][]string{false: {"Bash(sluice check *)", "Bash(go *)", "Bash(npm *)", "Bash(tee *)"}, true: {}} {
		request.ReadOnly = readOnly
		invocation, err := agent.NewCall(claude, nil).Invoke(request)
		got := slices.DeleteFunc(invocation.Argv, func(arg string) bool { return !strings.Contains(arg, "Bash") })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("read-only %t: got %q, %v; want %q", readOnly, got, err, want)
		}
	}
}
