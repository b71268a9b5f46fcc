package agent_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"sluice/internal/model/proof"
	"sluice/internal/run/agent"
)

func TestHandoffStatus(t *testing.T) {
	for _, c := range []struct {
		name, text string
		status     agent.Status
		message    string
	}{
		{"plain", "Added it.\n\nSTATUS: DONE\n", agent.Done, "Added it."},
		{"none", "Added it.", "", "Added it."},
		{"empty", "", "", ""},
		{"CRLF", "Which port?\r\nSTATUS: NEEDS_CONTEXT\r\n", agent.NeedsContext, "Which port?"},
		{"bold key", "**Status:** blocked", agent.Blocked, ""},
		{"bold line", "**STATUS: DONE_WITH_CONCERNS**", agent.DoneWithConcerns, ""},
		{"code span", "`STATUS: BLOCKED`", agent.Blocked, ""},
		{"spaces for underscores", "STATUS: needs context", agent.NeedsContext, "STATUS: needs context"},
		{"words after it stay", "STATUS: BLOCKED — no database", agent.Blocked, "STATUS: BLOCKED — no database"},
		{"the last counts", "STATUS: BLOCKED\nFound a way.\nSTATUS: DONE", agent.Done, "Found a way."},
		{"an unknown one changes nothing", "STATUS: BLOCKED\nStatus: 404", agent.Blocked, "Status: 404"},
		{"quoted", "> STATUS: BLOCKED", "", "> STATUS: BLOCKED"},
		{"inside a sentence", "I will not say STATUS: BLOCKED", "", "I will not say STATUS: BLOCKED"},
		{"heading, complete", "### Status: COMPLETE\nAll done.", agent.Done, "All done."},
		{"heading, failed", "### Status: FAILED\nNo compiler.", agent.GaveUp, "No compiler."},
		{"failed in a tool's output", "status: failed", "", "status: failed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := agent.ReadHandoff(c.text); got.Status != c.status || got.Message != c.message {
				t.Errorf("got %q with %q, want %q with %q", got.Status, got.Message, c.status, c.message)
			}
		})
	}
}

func TestHandoffWaivers(t *testing.T) {
	one := func(name, reason string) []proof.Waiver { return []proof.Waiver{{Name: name, Reason: reason}} }
	for text, want := range map[string][]proof.Waiver{
		"WAIVE: TestTotal — it rounds now":             one("TestTotal", "it rounds now"),
		"WAIVE: gained - only a rename":                one("gained", "only a rename"),
		"WAIVE: cart - empty — it throws now":          one("cart - empty", "it throws now"),
		"WAIVE: test_round-half -- it rounds now":      one("test_round-half", "it rounds now"),
		"- **WAIVE:** `tests/a.py::test_b` — replaced": one("tests/a.py::test_b", "replaced"),
		`WAIVE: "counts items" — replaced`:             one("counts items", "replaced"),
		"WAIVE: TestTotal":                             one("TestTotal", "no reason given"),
		"WAIVE: a — x\nWAIVE: b — y":                   append(one("a", "x"), one("b", "y")...),
		"WAIVE: — no name":                             nil,
		"> WAIVE: TestTotal — quoted":                  nil,
		"WAIVED: TestTotal":                            nil,
	} {
		if got := agent.ReadHandoff(text).Waivers; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestVerdict(t *testing.T) {
	for text, want := range map[string]agent.Verdict{
		"VERDICT: OK":                         {Given: true, OK: true},
		"Fine.\r\n\r\n**VERDICT: OK**\r\n":    {Given: true, OK: true, Message: "Fine."},
		"a.go:3 leaks.\nVERDICT: KO\n\n":      {Given: true, Message: "a.go:3 leaks."},
		"VERDICT: OK\nNo, wait.\nVERDICT: KO": {Given: true, Message: "VERDICT: OK\nNo, wait."},
	} {
		if got := agent.ReadVerdict(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAnythingElseIsNoVerdict(t *testing.T) {
	for _, text := range []string{
		"", "Looks good to me.", "VERDICT: OK\nBut fix the leak.", "VERDICT: OK, if the leak is fixed", "> VERDICT: OK",
		"Not VERDICT: OK", "VERDICT: OKAY", "WAIVED: TestTotal",
	} {
		if got := agent.ReadVerdict(text); got.Given || got.OK || got.Waived != nil {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestVerdictGrantsWaiversByName(t *testing.T) {
	got := agent.ReadVerdict("WAIVED: `TestTotal` — it must round\n- WAIVED: cart - empty\n> WAIVED: quoted\nWAIVE: asked\nVERDICT: OK").Waived
	for name, want := range map[string]bool{"TestTotal": true, "cart - empty": true, "quoted": false, "asked": false} {
		if slices.Contains(got, name) != want {
			t.Errorf("granted %q; want %q among them: %t", got, name, want)
		}
	}
}

func TestHandoffSections(t *testing.T) {
	got := agent.ReadHandoff("```\n## Handoff: Cache\n### Status: complete\n### For the next plan\n- Use `Sweep`.\n\n### Did NOT do\n- None.\n**Decisions**\nKeys are strings.\nWAIVE: old — moved\n```")
	if got.Status != agent.Done || got.Next != "- Use `Sweep`." || got.NotDone != "" || got.Decided != "Keys are strings." {
		t.Errorf("got %+v", got)
	}
}

func TestFindingsBySeverity(t *testing.T) {
	for text, want := range map[string]string{
		"CRITICAL: a\n- **Important:** b\n[Minor] c\nUNVERIFIED: d":                      "[a b] [c] [d]",
		"#### Critical (Must Fix)\n1. a\n#### Minor\n- b\n### Strengths\n- c":            "[a] [b] []",
		"- ⚠️ Cannot verify from diff: a":                                                "[] [] [a]",
		"Critical: none\n#### Important\n- None found.\nMinor: n/a":                      "[] [] []",
		"Important: no check of the length":                                              "[no check of the length] [] []",
		"IMPORTANT: the leak (fixed)\nIMPORTANT: the race is not fixed":                  "[the race is not fixed] [] []",
		"> CRITICAL: quoted\nIt is important: this is prose\nThe critical path is fine.": "[] [] []",
	} {
		said := agent.ReadVerdict(text + "\nVERDICT: OK")
		if got := fmt.Sprint(said.Blocking, said.Minor, said.Unverified); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
