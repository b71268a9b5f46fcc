package mcp_test

import (
	"os"
	"strings"
	"testing"
)

// slowBuilder delivers once the test lets it.
const slowBuilder = `until [ -f "$WORK/go" ]; do sleep 0.05; done; deliver; echo 'STATUS: DONE'`

func building(a answer) bool { return len(a.Results) > 0 && a.Results[0].State == "building" }

func TestRunOutlivesTheServer(t *testing.T) {
	s := newShelf(t, 2)
	s.write(s.work, "builder.sh", slowBuilder)
	s.ok("run", `{"ids":["REQ-001"]}`, `"running":true`)
	s.await(building)
	must(t, s.session.Close())
	s.connect()
	s.ok("status", `{}`, `"running":true`)
	s.write(s.work, "go", "")
	if a := s.await(ended); len(a.Results) != 1 || a.Results[0].State != "ready" || len(a.Runs[0].Errors) > 0 || !strings.Contains(a.Runs[0].Tail, "ready") {
		t.Fatal(a.text)
	}

	s.refused("done", `{"requirement":"REQ-001"}`, "not_proved")
	s.refused("run", `{"ids":["REQ-001"]}`, "sluice land REQ-001")
	s.sluice("land")
	s.refused("done", `{"requirement":"REQ-001","status":"Deprecated"}`, "needs_person")
	s.refused("update_traceability", `{"requirement":"REQ-002","feature":"features/part1.feature","scenario":"SCN-001","status":"Draft"}`, "duplicate_scenario_id")
	s.ok("done", `{"requirement":"REQ-001","status":"Verified","check":true}`, `"status":"Verified"`, `"byHand":false`)
	s.ok("update_traceability", `{"requirement":"REQ-001","feature":"features/part1.feature","status":"Released"}`, `"updated":true`)
	s.ok("run", `{"ids":["REQ-001"]}`, "nothing_pending")
}

func TestKilledRunIsToldAndResumed(t *testing.T) {
	s := newShelf(t, 1)
	s.write(s.work, "builder.sh", slowBuilder)
	s.ok("run", `{}`)
	must(t, got(os.FindProcess(s.await(building).Runs[0].PID))(t).Kill())
	if a := s.await(ended); !strings.Contains(a.text, "run_died") {
		t.Error(a.text)
	}
	s.write(s.work, "go", "")
	s.ok("run", `{}`)
	if a := s.await(ended); a.Results[0].State != "ready" {
		t.Error(a.text)
	}
}

func TestRunThatCannotStart(t *testing.T) {
	s := newShelf(t, 1)
	s.Save(map[string]string{"sluice.toml": strings.Replace(s.read("sluice.toml"), "command = 'sh", "command = 'no-such-agent", 1)})
	s.refused("run", `{}`, "no-such-agent")
	s.ok("status", `{}`, `"runs":[]`)
	t.Setenv("SLUICE_ROLE", "builder")
	s.connect()
	s.refused("run", `{}`, "not_a_person")
}

func TestCheck(t *testing.T) {
	s := newShelf(t, 1)
	s.write(s.Top, "src/part1.txt", "there\n")
	s.ok("check", `{"id":"REQ-001"}`, `"passed":false`, `"code":"gained"`)
	s.write(s.Top, "tests/part1.sh", "holds src/part1.txt there\n")
	s.ok("check", `{"id":"REQ-001"}`, `"passed":true`)
}

func TestHiddenTestsSayNothing(t *testing.T) {
	s := newShelf(t, 1)
	s.Save(map[string]string{
		"sluice.toml":     s.read("sluice.toml") + "\n[protect]\nhidden = [\"tests/hidden.sh\"]\n",
		"tests/hidden.sh": "[ ! -f src/part1.txt ] || holds src/part1.txt walnut\n",
	})
	s.ok("run", `{}`)
	s.await(ended)
	if !strings.Contains(s.read(".git/sluice/changes/REQ-001/inbox.md"), "walnut") {
		t.Fatal("a person is not told either")
	}
	s.write(s.Top, "src/part1.txt", "there\n")
	s.write(s.Top, "tests/part1.sh", "holds src/part1.txt there\n")
	for _, a := range []answer{s.ok("inbox", `{}`, "REQ-001"), s.ok("inbox", `{"id":"REQ-001"}`, `"diff"`), s.ok("check", `{}`, `"passed":false`), s.ok("status", `{}`)} {
		if strings.Contains(a.text, "walnut") {
			t.Error(a.text)
		}
	}
}
