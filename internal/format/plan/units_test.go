package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/format/plan"
)

func step(number int, file, text string) string {
	return fmt.Sprintf("### Task %d: Part\n**Files:**\n- Create: ´%s´\n\n%s\n", number, file, text)
}

func TestUnitsOrder(t *testing.T) {
	const none = "Depends on: none"
	for _, c := range []struct{ name, text, want string }{
		{"nothing declared", own("A", "") + own("B", "") + own("C", ""), "a b<a c<b"},
		{"a barrier", own("A", none) + own("B", none) + own("C", "") + own("D", none), "a b c<a,b d<c"},
		{"a later dependency", own("A", "Depends on: Read, write") + own("B", "") + own("Read, write", ""), "read-write a<read-write b<a"},
		{"implied edges", own("A", none) + own("B", "Depends on: a") + own("C", "Depends on: a and b"), "a b<a c<b"},
		{"overlap", own("A", "Files: x/a.go") + own("B", "Files: y/b.go") + own("C", "Files: x/*.go") + own("D", "Files: X/d.go"), "a b c<a d<c"},
		{"a named task", step(1, "a.go", "") + step(2, "b.go", "") + step(3, "c.go", "Joins Tasks 1-2; Task 4 is next.") + step(4, "d.go", ""), "1 2 3<1,2 4"},
		{"a named file", step(1, "x/a.go", "") + step(2, "b.go", "Call what a.go has."), "1 2<1"},
		{"interfaces", step(1, "a.go", "- Produces: ´Sweep(now)´") + step(2, "b.go", "- Consumes: ´now´") + step(3, "c.go", "- Consumes: ´Sweep()´"), "1 2 3<1"},
		{"a symbol", step(1, "a.go", "´´´go\nfunc NewStore() {}\n´´´") + step(2, "b.go", "Use NewStore."), "1 2<1"},
		{"a manifest", step(1, "web/package.json", "") + step(2, "web/a.js", "") + step(3, "b.go", ""), "1 2<1 3"},
		{"tests that another runs", step(1, "a.py", "Run: ´pytest t.py´") + step(2, "t.py", ""), "1 2<1"},
		{"through a done task", step(1, "a.go", "") + step(2, "b.go", "- [x] after Task 1") + step(3, "c.go", "After Task 2."), "1 3<1"},
		{"headings in a heading", "## Task 1: A\n### Task 1.1: B\n### Task 1.2: C\n## Task 2: D\n", "1.1 1..1.2<1.1 2<1..1.2"},
		{"sections", "## 1. A\n- [ ] 1.1 a\n- [x] 1.2 b\n- [ ] 1.3 c\n## 2. B\n- [ ] 2.1 d\n", "1.1..1.3 2.1<1.1..1.3"},
		{"a person's task", "- [ ] 1. A\n  - [ ] 1.1 b\n  - [ ] 1.2 Manually test it\n  - [ ]* 1.3 d\n", "1.1 1.2<1.1 1..1.3<1.2"},
	} {
		same(t, c.name, graph(readText(t, c.text).Units(nil)), c.want)
	}
}

func TestSpecKitOrder(t *testing.T) {
	p := readText(t, "## Phase 1: A\n- [ ] T001 [P] Add a.go\n- [ ] T002 [P] Add b.go\n- [ ] T003 [P] Add c.go (depends on T001)\n"+
		"## Phase 2: B\n- [ ] T004 [P] Add d.go\n- [ ] T005 Add e.go\n")
	var after []string
	for _, task := range p.Tasks {
		after = append(after, strings.Join(task.After, ","))
	}
	same(t, "after", strings.Join(after, "|"), "||T001|T002,T003|T004")
}

func TestGSDPhases(t *testing.T) {
	gsd := func(front string, tasks int) string {
		return "---\nphase: 01-a\n" + front + "\n---\n" + strings.Repeat("<task><name>A</name></task>\n", tasks)
	}
	project := files{
		"p/01-a/01-01-PLAN.md":  gsd("wave: 1\ndepends_on: []\nfiles_modified: [a.go]", 2),
		"p/01-a/01-02-PLAN.md":  gsd("wave: 1\nfiles_modified:\n  - b.go # new", 1),
		"p/01-a/01-03-PLAN.md":  gsd("wave: 1\nfiles_modified: [\"a.go\"]", 1),
		"p/01-a/01-04-PLAN.md":  gsd("wave: 2\ndepends_on: [02, \"00-09\"]", 1),
		"p/01-a/01-05-PLAN.md":  gsd("wave: 2", 1),
		"p/01-a/01-RESEARCH.md": "### Task 1: An idea\n",
		"p/02-b/02-01-PLAN.md":  gsd("depends_on: [02-07]", 1),
		"p/02-b/02-02-PLAN.md":  gsd("wave: 1", 1), "p/02-b/02-02-SUMMARY.md": "",
	}
	p := read(t, project, "p")
	same(t, "units", graph(p.Units(nil)), "01-01.1 01-01.2<01-01.1 01-02.1 01-03.1<01-01.2 01-04.1<01-02.1 01-05.1<01-02.1,01-03.1 02-01.1<01-04.1,01-05.1")
	holds(t, codes(p.Preflight(nil)), []string{"error unknown_dependency"}, "cycle")
	same(t, "one plan", codes(read(t, project, "p/01-a/01-05-PLAN.md").Preflight(nil)), "warning no_verification:5")
}

func checklist(sections, each int) string {
	var text strings.Builder
	for s := 1; s <= sections; s++ {
		fmt.Fprintf(&text, "## %d. Area %c\n", s, 'a'+s%26)
		for i := 1; i <= each; i++ {
			fmt.Fprintf(&text, "- [ ] %d.%d Add a field to ´src/part%d.go´\n", s, i, i)
		}
	}
	return text.String()
}

func TestTinyTasksShareUnits(t *testing.T) {
	for _, shape := range [][2]int{{1, 89}, {11, 8}, {30, 3}} {
		p := readText(t, checklist(shape[0], shape[1]))
		units := p.Units(nil)
		if len(units) < 9 || len(units) > 13 {
			t.Errorf("%v makes %d units", shape, len(units))
		}
		rest := p.Units(func(task *plan.Task) bool { return task.Line < units[2].Tasks[0].Line })
		same(t, "the rest", graph(rest[1:]), graph(units[3:]))
	}
}

func TestBriefsDoNotGrow(t *testing.T) {
	var text strings.Builder
	for i := 1; i <= 50; i++ {
		fmt.Fprintf(&text, "### Task %d: Part\nDo it.\n", i)
	}
	units := readText(t, text.String()).Units(nil)
	same(t, "the last brief", units[49].Brief, units[1].Brief)
}

// Whatever the text, even with cycles, each open task is in one unit, after those that it names.
func TestUnitsCoverEveryOpenTask(t *testing.T) {
	pieces := []string{
		"- [ ] 1. a", "  - [ ] 1.1 b (depends on 2.1)", "- [x] 1.2 c", "  - [ ] 2.1 Manually test (after 1.1)", "    - [ ] d", "## 2. S", "", "´´´", "´´´md", "---",
		"### Task 1", "#### Task 2: e", "Depends on: Task 2", "- Files: a/*.go, b/", "Run: ´cd", "- [ ] T001 [P] a.go", "# Plan: a", "<task>", "</task>", "<!--", "-->",
		"## Verification", "- Do not touch", "- [ ]", "phase: 1", "- ´x=1 ${#} ${}´",
	}
	rapid.Check(t, func(t *rapid.T) {
		p, err := plan.Read(files{"a.md": strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 4, 30).Draw(t, "lines"), "\n")}, "a.md")
		if err != nil {
			return
		}
		_ = p.Preflight(nil)
		seen, times := map[string]bool{}, map[*plan.Task]int{}
		for _, u := range p.Units(nil) {
			for _, id := range u.After {
				if !seen[id] {
					t.Fatalf("%s waits for %s, which is not before it", u.ID, id)
				}
			}
			if seen[u.ID] {
				t.Fatalf("two units are called %s", u.ID)
			}
			seen[u.ID] = true
			for _, task := range u.Tasks {
				times[task]++
			}
		}
		for _, task := range p.Tasks {
			if task.Done != (times[task] == 0) || times[task] > 1 {
				t.Fatalf("%s is in %d units", task.ID, times[task])
			}
		}
	})
}

func BenchmarkThousandTasks(b *testing.B) {
	texts := map[string]string{"checklist": checklist(100, 10)}
	for i := range 1000 {
		texts["headings"] += step(i+1, fmt.Sprintf("src/part%d.go", i), "Run: ´go test ./src´\nExpected: PASS")
		texts["own"] += own(fmt.Sprint("Part ", i), "")
		texts["gsd"] += "<task><name>Part</name><files>a.go</files><verify>go test ./...</verify></task>\n"
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p := readText(b, text)
				_ = p.Preflight(nil)
				p.Units(nil)
			}
		})
	}
}
