package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/finding"
	"sluice/internal/format/plan"
)

var samples = []struct {
	name, file, text string
	format           plan.Format
	tasks            string
}{
	{"own", "a.md", own("Idle expiry", "") + own("Größe, again", ""), plan.Sluice, "idle-expiry größe-again"},
	{"own in capitals", "a.md", "## PLAN: One\n### OUTCOME\nx\n## plan: Two\n**Outcome:** y\n", plan.Sluice, "one two"},
	{"headings under a Plan title", "a.md", "# Plan: Cache\n## Task 1: A\n- [x] a\n## TASK 2 — B\n- [x] a\n- [ ] b\n## **Task 2a**: C\n## Notes\n- [x] n\n", plan.Superpowers, "1* 2 2a"},
	{"short headings", "a.md", "> Use mstar-sdd\n\n### T1: A\n### T2: B\n", plan.Mstar, "T1 T2"},
	{"fenced headings", "a.md", "### Task 1: A\n´´´´md\n### Task 2: no\n´´´\n´´´´\n~~~\n### Task 3: no\n~~~\n<!--\n### Task 4: no\n-->\n", plan.Superpowers, "1"},
	{"fences of one length", "a.md", "### Task 1: A\n´´´markdown\n´´´sh\nls\n´´´\n### Task 7: no\n´´´\n### Task 2: B\n´´´go\nx\n´´´\n### Task 3: C\n", plan.Superpowers, "1 2 3"},
	{"a bare fence inside", "a.md", "### Task 1: A\n´´´md\n´´´\nx\n´´´\n´´´sh\nls\n´´´\n´´´\n### Task 2: B\n", plan.Superpowers, "1 2"},
	{"one fence closes two", "a.md", "### Task 1: A\n´´´md\n´´´sh\nls\n´´´\n### Task 2: B\n´´´go\nx\n´´´\n", plan.Superpowers, "1 2"},
	{"open fence after the tasks", "a.md", "### Task 1: A\n´´´go\nx\n", plan.Superpowers, "1"},
	{"open fence in an item", "tasks.md", "- [ ] 1.1 A\n  ´´´go\n  x\n- [ ] 1.2 B\n", plan.OpenSpec, "1.1 1.2"},
	{"spec kit", "a.md", "- [P] legend\n- [X] T001 A\n- [ ] **T002** [P] B\n  - [ ] detail\n- [ ] t002a C\n- [ ] Unnumbered\n", plan.SpecKit, "T001* T002 T002a"},
	{"openspec", "openspec/changes/c/tasks.md", "## Task 1: G\n- [x] 1.1 A\n    * [ ] sub\n- [ ] plain\n- [x](link)\n", plan.OpenSpec, "1.1* 1.1-1 item-1"},
	{"kiro", "a.md", "- [-] 1. A\n  - [x] 1.1 B\n  - [ ]* 1.2 C\n- [ ]\\* 1.3 D\n- [~] 2. E\n", plan.Kiro, "1 1.1* 1.2 1.3 2"},
	{"repeated numbers", "a.md", "## Task 1: A\n## Task 1: B\n## Task 1-2: C\n", plan.Superpowers, "1 1-3 1-2"},
	{
		"gsd", "03-02-PLAN.md", "<tasks>\n<task type=\"auto\">\n<action>´´´go\nif a < b && c {\n´´´</action>\n</task>\n" +
			"<TASK type=\"checkpoint:decision\">\n<decision>Which?</decision>\n<task><name>C</name></task>\n</tasks>\nA ´<task>´ tag.\n´´´xml\n<task>no</task>\n´´´\n",
		plan.GSD, "03-02.1 03-02.2 03-02.3",
	},
	{"gsd test-first", "03-02-PLAN.md", "---\nphase: 03\nplan: 02\ntype: tdd\n---\n<feature>\n<name>A</name>\n</feature>\n", plan.GSD, "03-02.1"},
}

func TestReadTellsFormatsAndCountsTasks(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.name, func(t *testing.T) {
			for _, text := range []string{sample.text, "\ufeff" + strings.ReplaceAll(sample.text, "\n", "\r\n")} {
				p := read(t, files{sample.file: text}, sample.file)
				same(t, "format", string(p.Format), string(sample.format))
				same(t, "tasks", listed(p), sample.tasks)
				for _, u := range p.Units(nil) {
					holds(t, u.Title+u.Brief, nil, "\r")
				}
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ name, file, text, want string }{
		{"empty", "a.md", "", "unknown_plan_format:1"},
		{"notes", "a.md", "# Notes\n- [ ] milk\n", "unknown_plan_format:1"},
		{"binary", "a.md", "a\n\x00", "not_utf8:2"},
		{"no tasks", ".kiro/specs/a/tasks.md", "# Implementation Plan\n", "no_tasks:1"},
		{"all swallowed", "a.md", "# A\n´´´\n### Task 1: A\n", "unclosed_fence:2"},
		{"swallowed to the end", "a.md", own("A", "") + "´´´sh\nls\n" + own("B", ""), "unclosed_fence:10"},
		{"swallowed to the next block", "a.md", "## Task 1: A\n´´´go\n## Task 2: B\n´´´go\nx\n´´´\n## Task 3: C\n", "unclosed_fence:2"},
		{"bare fences out of step", "tasks.md", "- [ ] 1.1 A\n´´´\n- [ ] 1.2 B\n´´´\nx\n´´´\n", "unclosed_fence:2"},
		{"two slips that even out", "a.md", "## Task 1: A\n´´´\n## Task 2: B\n´´´\n## Task 3: C\n", "unclosed_fence:2"},
		{"swallowed element", "PLAN.md", "<task>a</task>\n´´´\n<task>b</task>\n", "unclosed_fence:2"},
	} {
		_, err := plan.Read(files{c.file: c.text}, c.file)
		found := finding.From(err)
		if same(t, c.name, codes(found), "error "+c.want); len(found) > 0 && (found[0].File != c.file || found[0].Fix == "") {
			t.Errorf("%s: no file or no fix in %+v", c.name, found[0])
		}
	}
	for name, want := range map[string]string{"docs": "error no_tasks:0", "gone.md": "error plan_not_found:0"} {
		_, err := plan.Read(files{"docs/a.md": "# Notes\n"}, name)
		same(t, name, codes(finding.From(err)), want)
	}
}

func TestReadOwnFormat(t *testing.T) {
	p := readText(t, `# Sessions
Type: fix

## Goal
Sessions end.

## Global Constraints
- Do not touch ´vendor/´.

## Success Criteria
- ´go vet ./...´ passes

# Plan: Sweep
**Requirements:** REQ-004, REQ-AUTH-2

## Files
- Create: ´cache/sweep.go´
- Modify: ´cache/store.go:10-20´ (beside ´cache/other.go´)
- Read: ´cache/doc.go´

## Outcome
Idle keys go.

## Context the executor needs
- File: cache/clock.go
- Depends on: the clock package
- Type: Store

## Constraints
- Never modify cache/api.go, no new libraries.

## Verification
- ´go test ./cache´
`)
	task := p.Tasks[0]
	same(t, "plan", fmt.Sprint(p.Title, "|", p.Type, "|", p.Goal, p.Forbidden, p.Verify), "Sessions|fix|Sessions end.[vendor] [go vet ./...]")
	same(t, "task", fmt.Sprint(task.Paths, task.Creates, task.Forbidden, task.Requirements, task.Verify),
		"[cache/sweep.go cache/store.go] [cache/sweep.go] [cache/api.go] [REQ-004 REQ-AUTH-2] [go test ./cache]")
	holds(t, task.Brief, []string{"Never modify"}, "# Plan", "vendor")
	same(t, "findings", codes(p.Preflight(nil)), "")
}

func TestBriefsHoldWhatTheyCite(t *testing.T) {
	project := files{
		"specs/1/tasks.md": "## Phase 1: Setup\n- [ ] T001 Scaffold\n## Phase 2: Expiry\n**Goal**: Keys go\n\n- [ ] T002 [P] [US1] Sweep in a/b.go for FR-002\n",
		"specs/1/spec.md": "### User Story 1 - Idle\nidle story\n### User Story 2 - Size\nsize story\n## Requirements\n- **FR-001**: first\n- **FR-002**: second\n" +
			"## Success Criteria\n- **SC-001**: quick\n",
		"specs/1/checklists/a.md": "- [ ] 1.1 Is it clear?\n",
		"specs/1/plan.md":         "### Task 1: Not this\n",

		".kiro/specs/a/tasks.md":        "- [ ] 1. Scaffold\n  - one\n  - two\n- [ ] 2. Sweep\n  - Scan\n  - _需求: 1.2, 2_\n",
		".kiro/specs/a/requirements.md": "### 需求 1\n#### Criteria\n1. first\n2. second\n### Requirement 2: Size\n1. third\n### Requirement 3\n1. fourth\n",

		"openspec/changes/a/tasks.md":            "## 1. Setup\n- [ ] 1.1 Scaffold\n## 2. Work\n- [ ] 2.1 Expire idle keys\n",
		"openspec/changes/a/proposal.md":         "## Why\nMemory grows.\n",
		"openspec/changes/a/specs/cache/spec.md": "## ADDED Requirements\n### Requirement: Idle expiry\nSHALL drop\n### Requirement: Size limit\nSHALL cap\n",

		"phase/01-01-PLAN.md": "<objective>Keys go</objective>\n<context>\n@~/theirs.md\n@a/b.go\n</context>\n<task><name>Task 1: Scaffold</name></task>\n" +
			"<task><name>Task 2: Sweep</name><action>Scan</action></task>\n",
	}
	for folder, c := range map[string]struct{ wanted, unwanted []string }{
		"specs/1":            {[]string{"Sweep", "Keys go", "idle story", "second"}, []string{"size story", "first", "T002"}},
		".kiro/specs/a":      {[]string{"Scan", "1.2: second", "third"}, []string{"first", "fourth", "2. Sweep"}},
		"openspec/changes/a": {[]string{"Memory grows", "SHALL drop", "ADDED"}, []string{"SHALL cap", "2.1"}},
		"phase":              {[]string{"Scan", "Keys go", "@a/b.go"}, []string{"theirs", "Task 2"}},
	} {
		units := read(t, project, folder).Units(nil)
		if len(units) != 2 {
			t.Fatalf("%s has the units %s", folder, graph(units))
		}
		holds(t, units[1].Brief, c.wanted, append(c.unwanted, "Scaffold")...)
	}
	p := read(t, project, "specs/1")
	same(t, "files and criteria", fmt.Sprint(p.Files, p.Criteria), "[specs/1/tasks.md specs/1/spec.md specs/1/plan.md]- **SC-001**: quick")
}

func TestKeysSurviveEdits(t *testing.T) {
	before := readText(t, "## Phase 1: A\n- [ ] T001 Sweep\n- [ ] T002 Test it (depends on T001)\n## Phase 2: B\n- [ ] T003 Test it\n")
	after := readText(t, "## Phase 1: New\n- [ ] T001 Test it\n## Phase 2: A\n- [x] T002 [P] Sweep\n  - gently\n- [ ] T003 Test it (depends on T002)\n## Phase 3: B\n- [ ] T004 Test it\n")
	for i, task := range before.Tasks {
		if same(t, task.ID, after.Tasks[i+1].Key, task.Key); task.Key == after.Tasks[0].Key {
			t.Errorf("the new task has the key of %s", task.ID)
		}
	}
}

func TestPreflightReportsEverything(t *testing.T) {
	p := readText(t, "Global Constraints: do not edit ´gen/**´.\n\n"+
		own("A", "Depends on: b")+own("B", "Depends on: a, Cee")+own("B", "Type: magic")+
		own("D", "Files: gen/x.go, spec.md, plan.md")+"# Plan: E\n# Plan: F\n## Outcome\nx\n## Verification\nLook at it.\n")
	same(t, "own format", codes(p.Preflight(func(file string) bool { return strings.HasSuffix(file, ".md") })),
		"error dependency_cycle:3, error unknown_dependency:12, error unknown_type:21, error duplicate_task:21, error forbidden_path:30, "+
			"error protected_path:30, error no_outcome:39, error no_verification:39, warning no_command:40")

	p = readText(t, "## Task 1: A\n**Files:** ´spec.md´\n- [x] done\n## Task 2: B\n## Task 3: C\n**Depends on:** Task 9\n")
	same(t, "another format", codes(p.Preflight(func(string) bool { return true })), "warning no_verification:4, error unknown_dependency:5")
}
