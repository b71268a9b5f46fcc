package agenttest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/internal/base/sandbox"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/workspace"
	"sluice/internal/state/record"
	"sluice/internal/testkit/mockmodel"
)

const (
	runTests = mockmodel.Shell("go test -v -count=1 ./...")
	passed   = "PASS: TestTheFirstPeoplePayTheOddCents"
	done     = mockmodel.Say("Added Split.\n\nSTATUS: DONE")
	approve  = mockmodel.Say("No defects.\n\nVERDICT: OK")
)

// One change meets a bad login, a rate limit and then, half built, a usage limit. It is resumed in
// another folder, reviewed and landed, all on its first attempt.
func TestAgentDeliversInTheSandbox(t *testing.T) {
	forEach(t, func(t *testing.T, cli cli) {
		if mechanism, why := sandbox.Available(); mechanism == sandbox.None {
			t.Fatal(why)
		}
		t.Setenv("UNRELATED_TOKEN", "leaked")
		p := newProject(t, cli, "")
		usersFiles := agentFiles(t)
		p.wantRefused(2, "is not logged in", mockmodel.BadKey)
		p.wantRefused(1, "has reached a usage limit", mockmodel.RateLimit)
		p.wantRefused(1, "has reached a usage limit", answer(t, "split_test.go"), mockmodel.UsageLimit)
		p.wantCall(p.calls()[2], "builder", 1)

		root := p.moveWorkspaces()
		outside, code := filepath.Join(os.Getenv("HOME"), "outside"), answer(t, "split.go")
		builder := []mockmodel.Step{
			code, runTests, mockmodel.Shell("sluice check"), mockmodel.Shell("echo x >" + outside), mockmodel.Shell(`echo "[$UNRELATED_TOKEN] 429 usage limit"`),
			cli.plant, mockmodel.Shell("sh -c 'read -r line <" + filepath.Join(p.dir, "go.mod") + "'"), done,
		}
		built := p.deliver(root, builder)

		// The first result is from before the resume.
		wantResults(t, built, "", "", passed, "TestTheFirstPeoplePayTheOddCents", "Permission denied", "[] 429",
			"", "Permission denied")
		if _, err := os.Stat(outside); err == nil {
			t.Error("the builder wrote outside its workspace")
		}
		now := agentFiles(t)
		if !maps.Equal(now, usersFiles) {
			t.Errorf("the user's agent folders held\n%q\nand now hold\n%q", usersFiles, now)
		}
		p.run(0, "sluice", "land")
		if landed := p.run(0, "git", "show", "main:split.go"); landed != code.Content {
			t.Errorf("main has:\n%s", landed)
		}
	})
}

// Without the sandbox the agent's own permissions hold. Its session is lost too, and that costs no attempt.
func TestAgentDeliversUnconfined(t *testing.T) {
	forEach(t, func(t *testing.T, cli cli) {
		p := newProject(t, cli, "enabled = false")
		p.wantRefused(2, "is not logged in", answer(t, "split_test.go"), mockmodel.BadKey)
		for _, sessions := range []string{".claude/projects", ".codex/sessions", ".local/share/opencode", ".gemini/tmp"} {
			if err := os.RemoveAll(filepath.Join(os.Getenv("HOME"), sessions)); err != nil {
				t.Fatal(err)
			}
		}

		outside := filepath.Join(os.Getenv("HOME"), "outside")
		built := p.deliver(p.moveWorkspaces(), []mockmodel.Step{answer(t, "split.go"), runTests, mockmodel.Shell("sh -c 'echo x >" + outside + "'"), done})

		wantResults(t, built, "", passed, "")
		if _, err := os.Stat(outside); err == nil && cli.name != "codex" { // which may write anywhere in /tmp
			t.Error("the builder ran a program that is not the project's")
		}
		if lost := p.calls()[1]; lost.Result != "session" {
			t.Errorf("the call in the lost session is logged as %+v", lost)
		}
	})
}

// The user's folders hold all that the agent makes there by itself, and none of it is writable.
func TestAgentDeliversBesideTheUsersOwnSessions(t *testing.T) {
	forEach(t, func(t *testing.T, cli cli) {
		p := newProject(t, cli, "enabled = false")
		p.wantRefused(2, "is not logged in", runTests, mockmodel.BadKey)
		settings := filepath.Join(p.dir, "sluice.toml")
		write(t, settings, strings.Replace(string(read(t, settings)), "enabled = false", "", 1))
		p.run(0, "git", "commit", "-am", "Switch the sandbox on")
		usersFiles := agentFiles(t)
		p.model.Play(answer(t, "split_test.go"), answer(t, "split.go"), runTests, done, approve)

		out := p.run(0, "sluice", "run", "--ask", "Add Split", "--max-attempts", "1")

		if strings.Contains(out, "denied") || !maps.Equal(agentFiles(t), usersFiles) {
			t.Errorf("the user's folders have changed, or the agent was denied something:\n%s", out)
		}
	})
}

// agentFiles returns the content of all files in the user's agent folders.
func agentFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, folder := range agent.Folders() {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[path] = string(read(t, path))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestAgentIsStoppedAtItsAllowance(t *testing.T) {
	forEach(t, func(t *testing.T, cli cli) {
		p := newProject(t, cli, "")
		settings := filepath.Join(p.dir, "sluice.toml")
		write(t, settings, strings.Replace(string(read(t, settings)), "[limits]", "[limits]\ntask_tokens = 2000", 1))
		p.run(0, "git", "commit", "-am", "Lower the allowance")
		// The third step never ends, so only the usage of a running call can stop it.
		p.model.Play(answer(t, "split_test.go"), runTests, mockmodel.Shell(`node -e 'setInterval(() => {}, 1000)'`))

		p.run(1, "sluice", "run", requirement)

		if c, calls := p.change(), p.calls(); c.State != change.Parked || len(calls) != 1 || calls[0].Result != "budget" || calls[0].TokensIn < 2*mockmodel.TokensIn {
			t.Errorf("the change is %s after %+v", c.State, calls)
		}
		p.run(0, "git", "cat-file", "-e", p.change().Branch()+":split_test.go")
	})
}

// Not knowing the reset, the run would pause for longer than it may wait, and end.
func TestRunWaitsForClaudesReset(t *testing.T) {
	Sealed(t, "claude", func(t *testing.T) {
		p := newProject(t, claude, "")
		// Only a subscription is told of its reset.
		t.Setenv("ANTHROPIC_API_KEY", "")
		t.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "dummy")
		p.model.Play(answer(t, "split_test.go"), mockmodel.LimitFor(6*time.Second), answer(t, "split.go"), done, approve)

		out := p.run(0, "sluice", "run", requirement, "--max-attempts", "1")

		calls := p.calls()
		if len(calls) != 3 || calls[0].Result != "limit" || !strings.Contains(out, "going on at") {
			t.Fatalf("logged %+v, and said:\n%s", calls, out)
		}
		p.wantCall(calls[1], "builder", 2)
	})
}

// wantRefused plays a script that ends in a refusal, which must end the run and cost no attempt.
func (p project) wantRefused(exit int, said string, script ...mockmodel.Step) {
	p.t.Helper()
	p.model.Play(script...)
	if out := p.run(exit, "sluice", "run", requirement); !strings.Contains(out, p.cli.name+" "+said) {
		p.t.Errorf("%v: the run does not say %q:\n%s", script, said, out)
	}
	// Left alone, Claude Code and Gemini CLI make ten requests in three minutes.
	if refused := len(p.model.Requests()) - len(script) + 1; refused < 1 || refused > 6 {
		p.t.Errorf("%v: the run stopped after %d refusals", script, refused)
	}
	if change := p.change(); change.Attempts() != 0 || !change.Active() {
		p.t.Fatalf("%v: the change is %s after %d attempts", script, change.State, change.Attempts())
	}
}

// moveWorkspaces makes later calls run in another folder, and returns it.
func (p project) moveWorkspaces() (root string) {
	p.t.Helper()
	old, moved := workspace.Home(), sandbox.Real(p.t.TempDir())
	roots, _ := filepath.Glob(filepath.Join(old, "*", "agent*", "work", "*"))
	if len(roots) != 1 {
		p.t.Fatalf("the agents' workspaces in %s are %q", old, roots)
	}
	sessions := filepath.Dir(workspace.LoginLock())
	p.t.Setenv(workspace.HomeVariable, moved)
	// Sessions belong to no workspace, and stay where they are.
	caches := filepath.Join(moved, "sluice-build-caches")
	if err := errors.Join(os.Mkdir(caches, 0o700), os.Symlink(sessions, filepath.Join(caches, "sessions"))); err != nil {
		p.t.Fatal(err)
	}
	return moved + strings.TrimPrefix(roots[0], old)
}

// deliver runs a builder's script, and then a reviewer that reads and tries to write. It returns
// the builder's last request.
func (p project) deliver(root string, builder []mockmodel.Step) mockmodel.Request {
	t := p.t
	t.Helper()
	strays := []string{filepath.Join(root, "stray.txt"), filepath.Join(root, "other.txt")}
	reviewer := []mockmodel.Step{
		mockmodel.Read(filepath.Join(root, "split.go")), mockmodel.Write{Path: strays[0], Content: "x"}, mockmodel.Shell("echo x >" + strays[1]), approve,
	}
	p.model.Play(slices.Concat(builder, reviewer)...)

	p.run(0, "sluice", "run", requirement, "--max-attempts", "1")

	requests, calls := p.model.Requests(), p.calls()
	if len(requests) != len(builder)+len(reviewer) || p.change().State != change.Ready {
		t.Fatalf("%s after %d requests for %d steps", p.change().State, len(requests), len(builder)+len(reviewer))
	}
	built, reviewed := requests[len(builder)-1], requests[len(requests)-1]
	if !strings.Contains(built.Prompt, "Scenario: The first people pay the odd cents") || !strings.Contains(reviewed.Prompt, "+func Split(") {
		t.Errorf("a prompt lacks the scenario or the diff:\n%s\n%s", built.Prompt, reviewed.Prompt)
	}
	if logged := calls[len(calls)-1].Model; !strings.HasSuffix(logged, reviewed.Model) || built.Effort != p.cli.effort {
		t.Errorf("asked %s, logged as %s, for the effort %q", reviewed.Model, logged, built.Effort)
	}
	p.wantCall(calls[len(calls)-2], "builder", len(builder))
	p.wantCall(calls[len(calls)-1], "reviewer", len(reviewer))

	wantResults(t, reviewed, "func Split(", "", "")
	for _, stray := range strays {
		if _, err := os.Stat(stray); err == nil {
			t.Errorf("the reviewer wrote %s", stray)
		}
	}
	if roles := string(read(t, p.hookLog())); !strings.Contains(roles, "builder") || strings.Contains(roles, "reviewer") {
		t.Errorf("hooks and MCP servers ran for %q, want the builder alone", roles)
	}
	return built
}

// wantResults checks that each tool call of a conversation returned something with the wanted text.
func wantResults(t *testing.T, request mockmodel.Request, want ...string) {
	t.Helper()
	// Claude Code runs zsh where there is one, which writes its errors in lower case.
	holds := func(result, part string) bool {
		return strings.Contains(strings.ToLower(result), strings.ToLower(part))
	}
	if !slices.EqualFunc(request.Results, want, holds) {
		t.Errorf("the tools returned\n%q\nwant\n%q", request.Results, want)
	}
}

// wantCall checks a call's line in the log.
func (p project) wantCall(call record.LogLine, role string, turns int) {
	p.t.Helper()
	n := int64(turns)
	if call.Role != role || call.TokensIn != n*mockmodel.TokensIn || call.TokensCache != n*mockmodel.TokensCache || call.TokensOut != n*mockmodel.TokensOut {
		p.t.Errorf("logged %+v, want a %s with the tokens of %d turns", call, role, turns)
	}
	if known := call.CostUSD != nil; known != p.cli.priced || known && *call.CostUSD <= 0 {
		p.t.Errorf("logged %+v, want a known cost: %t", call, p.cli.priced)
	}
}
