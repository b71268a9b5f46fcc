package agenttest

import (
	"math"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"sluice/internal/mockmodel"
	"sluice/internal/record"
)

// serveClaude starts a scripted model, and points Claude Code at it.
func serveClaude(t *testing.T) *mockmodel.Model {
	model := &mockmodel.Model{}
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	return model
}

func TestClaudeDeliversARequirement(t *testing.T) {
	Sealed(t, "claude", func(t *testing.T) {
		const testCommand = mockmodel.Shell("go test -json -count=1 ./...")
		code := answer(t, "split.go")
		builder := []mockmodel.Step{
			answer(t, "split_test.go"), testCommand, code, testCommand, mockmodel.Shell("sluice check"),
			mockmodel.Say("Added Split.\n\nSTATUS: DONE"),
		}
		reviewer := []mockmodel.Step{
			mockmodel.Read("split.go"), mockmodel.Write{Path: "stray.txt", Content: "x"}, mockmodel.Say("No defects.\n\nVERDICT: OK"),
		}
		model, p := serveClaude(t), newProject(t)
		model.Play(slices.Concat(builder, reviewer)...)

		p.run(0, "sluice", "run", requirement)

		requests := model.Requests()
		if len(requests) != len(builder)+len(reviewer) {
			t.Fatalf("%d requests for %d steps", len(requests), len(builder)+len(reviewer))
		}
		built, reviewed := requests[len(builder)-1], requests[len(requests)-1]
		if !strings.Contains(built.Prompt, "Scenario: The first people pay the odd cents") {
			t.Errorf("the builder's prompt lacks the scenario:\n%s", built.Prompt)
		}
		wantResults(t, built, []mockmodel.Result{
			{Text: "split_test.go"},
			{Text: "undefined: Split", Failed: true},
			{Text: "split.go"},
			{Text: `"Action":"pass","Package":"tab","Test":"TestTheFirstPeoplePayTheOddCents"`},
			{Text: "TestTheFirstPeoplePayTheOddCents"},
		})
		if !strings.Contains(reviewed.Prompt, "+func Split(") {
			t.Errorf("the reviewer's prompt lacks the diff:\n%s", reviewed.Prompt)
		}
		for _, tool := range reviewed.Tools {
			// The placeholder is in every request, and does nothing.
			if !slices.Contains([]string{"Glob", "Grep", "Read", "DeferredToolPlaceholder"}, tool) {
				t.Errorf("the reviewer is offered %s, and should have only tools that read", tool)
			}
		}
		wantResults(t, reviewed, []mockmodel.Result{{Text: "func Split("}, {Text: "Write", Failed: true}})

		change, calls := p.change(), p.calls("claude")
		if change.State != record.Ready || change.Attempts() != 1 || len(calls) != 2 {
			t.Fatalf("%s after %d attempts and the calls %+v; want ready after one attempt and two calls", change.State, change.Attempts(), calls)
		}
		cost := wantCall(t, calls[0], "builder", built.Model, len(builder)) + wantCall(t, calls[1], "reviewer", reviewed.Model, len(reviewer))
		turns, usage := int64(len(requests)), change.Usage
		if usage.TokensIn != turns*mockmodel.TokensIn || usage.TokensCache != turns*mockmodel.TokensCache || usage.TokensOut != turns*mockmodel.TokensOut ||
			usage.Calls != 2 || usage.Unpriced != 0 || math.Abs(usage.CostUSD-cost) > 1e-9 {
			t.Errorf("usage = %+v, want that of %d turns, at $%f", usage, turns, cost)
		}

		p.run(0, "sluice", "land")

		if landed := p.run(0, "git", "show", "main:split.go"); landed != code.Content || p.change().State != record.Landed {
			t.Errorf("the change is %s, and main has:\n%s", p.change().State, landed)
		}
	})
}

// wantResults checks that each tool call ended as wanted, and that its result holds the wanted text.
func wantResults(t *testing.T, request mockmodel.Request, want []mockmodel.Result) {
	t.Helper()
	if !slices.EqualFunc(request.Results, want, func(got, want mockmodel.Result) bool {
		return got.Failed == want.Failed && strings.Contains(got.Text, want.Text)
	}) {
		t.Errorf("the tools returned\n%+v\nwant\n%+v", request.Results, want)
	}
}

// wantCall checks a call's line in the log, and returns its cost.
func wantCall(t *testing.T, call record.Event, role, model string, turns int) float64 {
	t.Helper()
	n := int64(turns)
	if call.Role != role || call.Model != model || call.CostUSD == nil || *call.CostUSD <= 0 ||
		call.TokensIn != n*mockmodel.TokensIn || call.TokensCache != n*mockmodel.TokensCache || call.TokensOut != n*mockmodel.TokensOut {
		t.Fatalf("logged %+v, want a %s on %s with a cost and the tokens of %d turns", call, role, model, turns)
	}
	return *call.CostUSD
}

func TestClaudeRefusedSpendsNoAttempt(t *testing.T) {
	Sealed(t, "claude", func(t *testing.T) {
		model, p := serveClaude(t), newProject(t)
		for _, c := range []struct {
			refusal mockmodel.Refusal
			exit    int
			said    string
		}{
			{mockmodel.BadKey, 2, "claude is not logged in"},
			{mockmodel.UsageLimit, 1, "claude has reached a usage limit"},
		} {
			model.Play(c.refusal)
			if out := p.run(c.exit, "sluice", "run", requirement); !strings.Contains(out, c.said) {
				t.Errorf("%s: the run does not say %q:\n%s", c.refusal, c.said, out)
			}
			// Left alone, it meets a 401 with 11 requests in three minutes. The first five come within seconds.
			if asked := len(model.Requests()); asked == 0 || asked > 5 {
				t.Errorf("%s: the run stopped after %d requests", c.refusal, asked)
			}
			if change := p.change(); change.Attempts() != 0 || !change.Active() {
				t.Errorf("%s: the change is %s after %d attempts", c.refusal, change.State, change.Attempts())
			}
		}

		model.Play(answer(t, "split_test.go"), answer(t, "split.go"), mockmodel.Say("STATUS: DONE"), mockmodel.Say("VERDICT: OK"))
		p.run(0, "sluice", "run", requirement, "--max-attempts", "1")
		if change := p.change(); change.State != record.Ready {
			t.Errorf("once the server answers, the change is %s: %s", change.State, change.Reason)
		}
	})
}
