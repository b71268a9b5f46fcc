package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A new tool must be weighed against what only a person may do, so all are spelled out here.
func TestToolsAndTheirArguments(t *testing.T) {
	s := newShelf(t, 1)
	reading, writing := map[string]bool{}, map[string]bool{}
	for _, tool := range got(s.session.ListTools(t.Context(), nil))(t).Tools {
		if tool.Annotations.ReadOnlyHint {
			reading[tool.Name] = true
		} else {
			writing[tool.Name] = true
		}
		if tool.OutputSchema == nil {
			t.Errorf("%s has no output schema", tool.Name)
		}
	}
	if have := sortedKeys(reading); have != "board_context board_list inbox lint_pack list_requirements pack_lint plan plan_file prompt read_spec status validate validate_project" {
		t.Errorf("read-only: %s", have)
	}
	if have := sortedKeys(writing); have != "board_add board_claim board_done board_handoff board_move check done mark_requirement_done run update_traceability" {
		t.Errorf("others: %s", have)
	}
	for name := range strings.FieldsSeq("agent model testCmd allow noReview type land retry force waive base ask plan budget ignoreClaims") {
		s.refused("run", fmt.Sprintf(`{%q:"x"}`, name), "additional properties")
		s.refused("check", fmt.Sprintf(`{%q:"x"}`, name), "additional properties")
	}
	s.refused("run", `{"ids":["--no-review"]}`, "unknown_requirement")
	s.refused("run", `{"ids":["spec.md"]}`, "unknown_requirement")
	s.refused("plan", `{"offset":-1}`, "minimum")
	s.refused("prompt", `{}`, "an id or a plan")
}

func TestReadingWithCsdasArguments(t *testing.T) {
	s := newShelf(t, 2)
	dir := fmt.Sprintf(`{"projectDir":%q`, s.Top)
	s.ok("read_spec", dir+`}`, `"specMd":"# Shelf`, `"files":["`+matrixFile+`"]`)
	s.ok("read_spec", `{"requirement":"REQ-002"}`, "holds part 2", `"files":["features/part2.feature"]`)
	s.ok("list_requirements", dir+`}`, `"id":"REQ-002"`, `"title":"Part 2"`, `"line":4`)
	s.ok("validate_project", dir+`,"cliPath":"sh -c false"}`, `"passed":true`)
	s.ok("plan", dir+`}`, `"pending":2`, "NEEDS_EVERYTHING")
	s.ok("prompt", `{"id":"REQ-001"}`, "Part 1 is there")
	s.write(s.Top, "tasks.md", "# Parts\n\n- [ ] Write src/a.txt\n- [ ] Write src/b.txt\n")
	s.ok("plan_file", `{"plan":"tasks.md"}`, `"pending":2`)
	s.ok("prompt", `{"plan":"tasks.md"}`, "src/a.txt")

	must(t, os.CopyFS(filepath.Join(s.Top, "packs"), os.DirFS(filepath.Join(os.Getenv("FIXTURE"), "pack"))))
	s.ok("lint_pack", `{"packRoot":"packs","packId":"backend"}`, `"passed":true`)

	// The same server sees what has changed since.
	must(t, os.Remove(filepath.Join(s.Top, "packs/backend/stock.tpl")))
	s.ok("pack_lint", `{"packRoot":"packs/backend"}`, `"passed":false`, "pack_template_missing")
	s.write(s.Top, "features/part1.feature", "no Gherkin")
	s.ok("validate", `{}`, `"passed":false`, `"file":"features/part1.feature"`)
}

func TestNothingOutsideTheProjectIsRead(t *testing.T) {
	s := newShelf(t, 1)
	s.write(s.work, "spec.md", "- [ ] Elsewhere\n")
	must(t, os.Symlink(s.work, filepath.Join(s.Top, "link")))
	for _, path := range []string{s.work, "..", "link", ".git"} {
		s.refused("read_spec", fmt.Sprintf(`{"projectDir":%q}`, path), "outside_project")
		s.refused("lint_pack", fmt.Sprintf(`{"packRoot":%q,"packId":"backend"}`, path), "outside_project")
		s.refused("plan_file", fmt.Sprintf(`{"plan":%q}`, path+"/spec.md"), "outside_project")
		s.refused("prompt", fmt.Sprintf(`{"plan":%q}`, path), "outside_project")
		s.refused("update_traceability", fmt.Sprintf(`{"requirement":"REQ-001","status":"Draft","feature":%q}`, path+"/a.feature"), "outside_project")
	}
	s.refused("plan_file", `{"plan":"."}`, "outside_project")
	must(t, os.Remove(filepath.Join(s.Top, "spec.md")))
	must(t, os.Symlink(filepath.Join(s.work, "spec.md"), filepath.Join(s.Top, "spec.md")))
	s.refused("read_spec", `{}`, "outside_project")

	s.Save(map[string]string{"member/spec.md": "## REQ-007 — Inner\n", "member/sluice.toml": "version = 1\n"})
	s.ok("list_requirements", `{"projectDir":"member"}`, "REQ-007")

	s.Top = filepath.Dir(s.work) // a folder that merely holds projects
	s.connect()
	s.refused("read_spec", fmt.Sprintf(`{"projectDir":%q}`, s.work), "no_project")
}

func TestTraceabilityNeverClosesUnprovedWork(t *testing.T) {
	s := newShelf(t, 1)
	before := s.read(matrixFile)
	row := func(feature, status string) string {
		return fmt.Sprintf(`{"requirement":"REQ-001","feature":"features/%s.feature","status":%q}`, feature, status)
	}
	for status := range strings.FieldsSeq("Implemented verified Released") {
		s.refused("update_traceability", row("part1", status), "not_proved")
		s.refused("update_traceability", row("other", status), "not_proved")
		s.refused("mark_requirement_done", fmt.Sprintf(`{"requirement":"REQ-001","status":%q}`, status), "not_proved")
	}
	s.refused("update_traceability", row("part1", "deprecated"), "needs_person")
	s.ok("update_traceability", row("part1", "Draft"), `"updated":false`)
	if s.read(matrixFile) != before {
		t.Fatal("the matrix changed")
	}
	s.ok("update_traceability", row("part1", "Approved"), `"updated":true`, `"rowsAdded":0`)
	s.ok("update_traceability", row("other", "Draft"), `"rowsAdded":1`, "feature_missing")
	s.ok("update_traceability", row("other", "Draft"), `"updated":false`)
	if matrix := s.read(matrixFile); !strings.Contains(matrix, "part1.feature` | TBD | TBD | Approved") || strings.Count(matrix, "other.feature") != 1 {
		t.Error(matrix)
	}
	s.refused("update_traceability", `{"requirement":"REQ-002","feature":"a.feature","status":"Draft"}`, "unknown_requirement")
	s.write(s.Top, "spec.md", s.read("spec.md")+"\n## REQ-002 — New\n")
	s.ok("update_traceability", `{"requirement":"REQ-002","scenario":"SCN-009","feature":"a.feature","status":"Draft"}`, `"rowsAdded":1`)
	s.ok("plan", `{"ids":["REQ-002"]}`, "SCN-009")
}

func TestPagesJoinUp(t *testing.T) {
	const count = 400
	s := newShelf(t, count)
	pages := func(tool, more string, each func(answer)) {
		for offset, n := 0, 0; n == 0 || offset > 0; n++ {
			a := s.ok(tool, fmt.Sprintf(`{"offset":%d%s}`, offset, more))
			if offset = a.Page.NextOffset; len(a.text) > 40_000 || len(a.Page.Totals) == 0 {
				t.Fatalf("%s: %d bytes, with %+v", tool, len(a.text), a.Page)
			}
			each(a)
		}
	}
	for _, tool := range []string{"plan", "list_requirements"} {
		n := 0
		pages(tool, `,"limit":300`, func(a answer) {
			for _, r := range a.Requirements {
				if n++; r.ID+r.Requirement != fmt.Sprintf("REQ-%03d", n) {
					t.Fatalf("%s: entry %d is %v", tool, n, r)
				}
			}
		})
		if n != count {
			t.Errorf("%s gave %d", tool, n)
		}
	}
	text, missing := "", 0
	if pages("read_spec", "", func(a answer) { text += a.SpecMd }); text != s.read("spec.md") {
		t.Error("the pages are not spec.md")
	}
	if pages("validate", "", func(a answer) { missing += strings.Count(a.text, `"feature_missing"`) }); missing != count-3 {
		t.Errorf("%d findings", missing)
	}
	s.ok("plan", `{"offset":5000}`, `"requirements":[]`)
}

func TestBoard(t *testing.T) {
	s := newShelf(t, 1)
	s.refused("board_add", `{"title":"Early"}`, "no_board")
	s.sluice("board", "init")
	s.ok("board_add", `{"title":"First","scope":["src/**"]}`, `"id":"T-001"`, "In Progress")
	s.ok("board_add", `{"title":"Second"}`, `"id":"T-002"`, "Pending")
	s.refused("board_claim", `{"id":"T-002","scope":["src/a.txt"]}`, "T-001")
	s.refused("board_claim", fmt.Sprintf(`{"id":"T-002","scope":[%q]}`, filepath.Join(s.Top, "src", "a.txt")), "T-001")
	s.refused("board_claim", `{"id":"T-002","scope":["../a.txt"]}`, "bad_scope")
	s.ok("board_handoff", `{"id":"T-001","checkpoint":"Half sorted","risk":"The order is by size"}`)
	s.ok("board_context", `{"paths":["src/a.txt"]}`, `"agent":"test-client"`)
	s.ok("board_context", `{"task":"T-001"}`, "Half sorted")
	s.ok("board_move", `{"id":"T-001","section":"pending"}`)
	s.ok("board_claim", `{"id":"T-002","scope":["src/a.txt"],"by":"Second agent"}`, "no material divergence")
	s.ok("board_done", `{"id":"T-002","verification":"Looked"}`, "Recently Completed")
	s.ok("board_list", `{}`, `"Agent":"Second agent"`, `"Verification":"Looked"`)
	s.sluice("board", "lint")
}
