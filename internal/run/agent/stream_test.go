package agent_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
)

// recorded returns what an agent printed against package mockmodel, less most of what Sluice does
// not read. The versions are those in .ci/run. A missing file stands for no output.
func recorded(t *testing.T, use, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", use, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(content)
}

// running is a call whose output the test writes.
type running struct {
	*agent.Call
	out, err output
}

func start(t *testing.T, use string, session *change.Session) running {
	t.Helper()
	emptyHome(t)
	r := running{agent.NewCall(config.Agent{Use: use}, session, agent.Home{}), newOutput(t), newOutput(t)}
	if _, err := r.Invoke(agent.Request{Agent: config.Agent{Use: use}, Temp: t.TempDir(), Stderr: r.err.add("")}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r running) print(stdout, stderr string) (hopeless bool) {
	r.err.add(stderr)
	return r.Follow(r.out.add(stdout), false)
}

func (r running) end(exit int) agent.Reply {
	return r.Reply(r.out.add(""), "its last words", exit, 2*time.Second)
}

// turns returns the usage of a call with so many answers of the scripted model.
func turns(use string, n int64) change.Usage {
	usage := change.Usage{Calls: 1, Seconds: 2, TokensIn: n * 1200, TokensCache: n * 500, TokensOut: n * 70, Unpriced: 1}
	if use == "claude" {
		usage.CostUSD, usage.Unpriced = float64(n)*0.00315, 0
	}
	return usage
}

func wantUsage(t *testing.T, got, want change.Usage) {
	t.Helper()
	if math.Abs(got.CostUSD-want.CostUSD) < 1e-9 {
		got.CostUSD = want.CostUSD
	}
	if got != want {
		t.Errorf("usage = %+v, want %+v", got, want)
	}
}

const terminated = 143

func TestSuccessAndResume(t *testing.T) {
	for _, use := range config.NativeAgents {
		t.Run(use, func(t *testing.T) {
			// Its command and its message both speak of errors.
			call := start(t, use, nil)
			hopeless := call.print(recorded(t, use, "done.jsonl"), "")
			first := call.end(0)
			if hopeless || first.Fault != "" || first.Text != "The log says 429, usage limit.\n\nSTATUS: DONE" || first.Session == "" {
				t.Errorf("got %+v, hopeless: %t", first, hopeless)
			}
			wantUsage(t, first.Usage, turns(use, 2))

			call = start(t, use, &change.Session{ID: first.Session, Totals: first.Usage})
			call.print(recorded(t, use, "resumed.jsonl"), "")
			wantUsage(t, call.end(0).Usage, turns(use, 1))
		})
	}
}

func TestFaults(t *testing.T) {
	// Where Sluice has to stop the agent, the exit code is terminated.
	for _, c := range []struct {
		stream string
		fault  agent.Fault
		exits  map[string]int
	}{
		{"bad-key", agent.BadLogin, map[string]int{"claude": terminated, "codex": 1, "opencode": 1, "gemini": 145}},
		{"rate-limit", agent.UsageLimit, map[string]int{"claude": 1, "codex": 1, "opencode": terminated, "gemini": terminated}},
		{"usage-limit", agent.UsageLimit, map[string]int{"claude": 1, "codex": 1, "opencode": terminated, "gemini": 173}},
		{"outage", agent.Unavailable, map[string]int{"claude": 1, "codex": 1, "opencode": terminated, "gemini": terminated}},
		{"no-network", agent.Unavailable, map[string]int{"claude": 1, "codex": 1, "opencode": terminated, "gemini": terminated}},
		{"bad-request", agent.Failed, map[string]int{"claude": 1, "codex": 1, "opencode": 1, "gemini": 144}},
		{"session-gone", agent.SessionGone, map[string]int{"claude": 1, "codex": 1, "opencode": 1, "gemini": 42}},
		{"no-login", agent.BadLogin, map[string]int{"claude": 1}},
		{"over-budget", agent.OverBudget, map[string]int{"claude": 1}},
		{"interrupted", agent.Failed, map[string]int{"claude": 0}},
	} {
		for use, exit := range c.exits {
			t.Run(use+"/"+c.stream, func(t *testing.T) {
				var session *change.Session
				if c.fault == agent.SessionGone {
					session = &change.Session{ID: "01a2d52e-2212"}
				}
				stdout, stderr := recorded(t, use, c.stream+".jsonl"), recorded(t, use, c.stream+".err")
				call := start(t, use, session)
				hopeless := call.print("", stderr)
				for line := range strings.Lines(stdout) {
					hopeless = call.print(line, "") || hopeless
				}
				if hopeless != (exit == terminated) {
					t.Errorf("hopeless = %t", hopeless)
				}
				if got := call.end(exit); got.Fault != c.fault || got.Message == "" || got.Text != "" {
					t.Errorf("got %+v", got)
				}
				// After a crash, all that is left is the output file and the end of standard error.
				if got := agent.NewCall(config.Agent{Use: use}, session, agent.Home{}).Reply(call.out.add(""), stderr, exit, 0); got.Fault != c.fault {
					t.Errorf("recovered %+v", got)
				}
			})
		}
	}
}

// A call that got past a limit, and was then stopped in the middle of a command, has not met one.
func TestProgressOutdatesALimit(t *testing.T) {
	for use, c := range map[string]struct{ stdout, stderr, progress string }{
		"claude": {stdout: `{"type":"system","subtype":"api_retry","attempt":1,"error_status":429}`, progress: `{"type":"assistant","message":{"id":"a"}}`},
		"codex":  {stdout: `{"type":"error","message":"Reconnecting... 1/5 (rate limit reached)"}`, progress: `{"type":"item.started","item":{"type":"command_execution"}}`},
		"gemini": {stderr: "Attempt 1 failed with status 429. Retrying with backoff...", progress: `{"type":"tool_use"}`},
		"opencode": {
			stderr:   `timestamp=2999-01-01T00:00:00.000Z level=ERROR message="stream error" error.error="AI_APICallError: Rate limit reached"`,
			progress: `{"type":"step_start","timestamp":32472144001000}`,
		},
	} {
		t.Run(use, func(t *testing.T) {
			first, _, _ := strings.Cut(recorded(t, use, "done.jsonl"), "\n")
			call := start(t, use, nil)
			call.print(first+"\n", "")
			if call.print(c.stdout+"\n", c.stderr+"\n") {
				t.Error("hopeless after one retry")
			}
			if got := call.end(terminated); got.Fault != agent.UsageLimit {
				t.Errorf("stopped while it retries: %+v", got)
			}
			call.print(c.progress+"\n", "")
			if got := call.end(terminated); got.Fault != agent.Failed {
				t.Errorf("stopped later: %+v", got)
			}
		})
	}
}

func TestAgentThatNeverStartsIsBroken(t *testing.T) {
	for _, use := range config.NativeAgents {
		call := start(t, use, nil)
		call.print("not JSON\n", "")
		if got := call.end(1); got.Fault != agent.Broken || got.Message != "its last words" {
			t.Errorf("%s: got %+v", use, got)
		}
	}
}

func TestExitZeroWithoutAnEndIsAFailure(t *testing.T) {
	for _, use := range config.NativeAgents {
		done := strings.TrimSpace(recorded(t, use, "done.jsonl"))
		call := start(t, use, nil)
		call.print(done[:strings.LastIndexByte(done, '\n')+1], "")
		if got := call.end(0); got.Fault != agent.Failed {
			t.Errorf("%s: got %+v", use, got)
		}
	}
}

func TestResultFollowsAHugeLine(t *testing.T) {
	call := start(t, "claude", nil)
	call.print(`{"type":"user","text":"`+strings.Repeat("x", 5<<20)+"\"}\n"+recorded(t, "claude", "done.jsonl"), "")
	if got := call.end(0); got.Fault != "" || !strings.HasSuffix(got.Text, "STATUS: DONE") {
		t.Errorf("got %+v", got)
	}
}

func TestClaudeGetsOneRetryOfItsLogin(t *testing.T) {
	lines := strings.SplitAfter(recorded(t, "claude", "bad-key.jsonl"), "\n")
	call, half := start(t, "claude", nil), len(lines[2])/2
	for i, piece := range []string{lines[0], lines[1], lines[2][:half]} {
		if call.print(piece, "") {
			t.Fatalf("hopeless after piece %d", i)
		}
	}
	if !call.print(lines[2][half:], "") {
		t.Error("not hopeless after the second retry")
	}
}

func TestClaudeWithOnlyTheSessionsTotals(t *testing.T) {
	call := start(t, "claude", &change.Session{ID: "01a2d52e-2212", Totals: turns("claude", 2)})
	call.print(strings.ReplaceAll(recorded(t, "claude", "resumed.jsonl"), "model_usage_since_last_result", "other"), "")
	wantUsage(t, call.end(0).Usage, turns("claude", 1))
}

func TestOpencodeWithAPrice(t *testing.T) {
	call := start(t, "opencode", nil)
	call.print(strings.ReplaceAll(recorded(t, "opencode", "done.jsonl"), `"cost":0`, `"cost":0.25`), "")
	if cost := call.end(0).Usage.Cost(); cost != "$0.50" {
		t.Errorf("cost = %s", cost)
	}
}

func TestOpencodeIsNotLeftToSleep(t *testing.T) {
	const line = `timestamp=2020-01-01T00:00:00.000Z level=ERROR message="stream error" error.error="AI_APICallError: Too Many Requests"` + "\n"
	synctest.Test(t, func(t *testing.T) {
		call := start(t, "opencode", nil)
		if call.print("", line) {
			t.Error("hopeless at once")
		}
		time.Sleep(5 * time.Minute)
		if !call.print("", "") || call.end(terminated).Fault != agent.UsageLimit {
			t.Error("a long silence after a limit does not end the call as a limit")
		}
	})
}

func TestResetTimes(t *testing.T) {
	year, month, day := time.Now().Date()
	for _, c := range []struct {
		use, event string
		exit       int
		at         time.Time
		in         time.Duration
	}{
		{use: "claude", event: `{"type":"system","subtype":"init","session_id":"01a2d52e"}
			{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800000000}}
			{"type":"result","is_error":true,"terminal_reason":"api_error","api_error_status":429}`, at: time.Unix(1800000000, 0)},
		{use: "codex", event: `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit. Try again at 7:55 PM."}}`, at: time.Date(year, month, day, 19, 56, 0, 0, time.Local)},
		{use: "codex", event: `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit. Upgrade or try again at Mar 2nd, 2031 12:05 AM."}}`, at: time.Date(2031, 3, 2, 0, 6, 0, 0, time.Local)},
		{use: "opencode", event: `{"type":"error","error":{"data":{"statusCode":429,"responseHeaders":{"retry-after":"3600"}}}}`, in: time.Hour},
		{use: "gemini", event: `{"type":"result","error":{"message":"[API Error: Your quota will reset after 2h30m5s.]"}}`, exit: 173, in: 2*time.Hour + 30*time.Minute + 5*time.Second},
	} {
		call, before := start(t, c.use, nil), time.Now()
		call.print(c.event+"\n", "")
		got, earliest, latest := call.end(max(c.exit, 1)), c.at, c.at
		if c.in > 0 {
			earliest, latest = before.Add(c.in), time.Now().Add(c.in)
		}
		if got.Fault != agent.UsageLimit || got.ResetAt.Before(earliest) || got.ResetAt.After(latest) {
			t.Errorf("%s: got %+v, want a limit until %s", c.use, got, earliest)
		}
	}
}
