package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/finding"
	"sluice/internal/format/plan"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestWhatIsTooLargeOrMistypedIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"tasks":      {numbered("- [ ] T%d a\n", 5001), "too_large 5001"},
		"size":       {strings.Repeat("a", 16<<20+1), "too_large 0"},
		"line":       {"## Task 1: A\n" + strings.Repeat("a ", 17<<10), "too_large 2"},
		"paths":      {"## Task 1: A\nFiles:\n" + numbered("- a%d.go\n", 501), "too_large 1"},
		"heading":    {"## Task 1: A\n##Task 2: B\n", "mistyped_task 2"},
		"empty box":  {"- [ ] T001 A\n- [] T002 B\n", "mistyped_task 2"},
		"pasted box": {"- [ ] T001 A\n- [\u00a0] T002 B\n", "mistyped_task 2"},
		"step":       {"## Task 1: A\n- [x] one\n- [  ] two\n", "mistyped_task 3"},
	} {
		_, err := plan.Read(files{"a.md": c.text}, "a.md")
		if found := finding.From(err); len(found) != 1 || fmt.Sprint(found[0].Code, " ", found[0].Line) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestPastedAndJoinedTextIsRead(t *testing.T) {
	pasted := strings.ReplaceAll("Files: a.go, b.go\nDepends on: Cafe\u0301", " ", "\u00a0")
	p := readText(t, own("Café", "")+"\ufeff"+own("Next", pasted))
	same(t, "tasks", listed(p), "café next")
	same(t, "paths and order", fmt.Sprint(p.Tasks[1].Paths, p.Tasks[1].After, p.Preflight(nil).Failed()), "[a.go b.go] [café] false")
}
