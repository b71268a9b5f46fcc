package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sluice/internal/format/plan"
)

// raw is a file whose bytes are served as they are.
type raw struct {
	files
	content []byte
}

func (r raw) ReadFile(name string) ([]byte, error) {
	if name == "a.md" {
		return r.content, nil
	}
	return r.files.ReadFile(name)
}

func TestTickChangesOnlyItsBoxes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "newline")
		saved := rapid.SampledFrom([]encoding.Encoding{encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}).Draw(t, "encoding")
		shape := rapid.SampledFrom([]struct{ task, mark string }{
			{"- [_] T00# größe [ ]\n", "X"},
			{"*\t[_] 1.# 日本\n", "x"},
			{"- [_]* #. é\n  - detail\n", "x"},
			{"### Task #: é\n- [_] one\n\n  1. [_] two\n", "x"},
		}).Draw(t, "format")
		var before, after string
		finished := map[int]bool{}
		for i := range rapid.IntRange(1, 6).Draw(t, "tasks") {
			task := strings.ReplaceAll(strings.Replace(shape.task, "###", "§", 1), "#", fmt.Sprint(i+1))
			task = strings.Replace(task, "§", "###", 1) + rapid.SampledFrom([]string{"", "\n", "```\n- [ ] T009 1.9\n```\n"}).Draw(t, "gap")
			mark := rapid.SampledFrom([]string{" ", "-", shape.mark}).Draw(t, "mark")
			line := strings.Count(before, "\n") + 1
			before += strings.ReplaceAll(task, "_", mark)
			if finished[line] = rapid.Bool().Draw(t, "finished"); finished[line] {
				mark = shape.mark
			}
			after += strings.ReplaceAll(task, "_", mark)
		}
		encode := func(text string) []byte {
			content, _ := saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", newline)))
			return content
		}
		source := raw{content: encode(before)}
		p, err := plan.Read(source, "a.md")
		if err != nil {
			t.Fatal(err)
		}
		changed, err := p.Tick(source, func(task *plan.Task) bool { return finished[task.Line] })
		if got, ok := changed["a.md"]; err != nil || ok != (before != after) || ok && string(got) != string(encode(after)) {
			t.Fatalf("got %q, %v; want %q", got, err, encode(after))
		}
	})
}

func tick(t *testing.T, p *plan.Plan, now files, ids string) string {
	t.Helper()
	changed, err := p.Tick(now, func(task *plan.Task) bool { return strings.Contains(ids, task.ID) })
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s", changed)
}

func TestTickFindsTasksInAnEditedFile(t *testing.T) {
	p := readText(t, "- [ ] T001 Sweep\n")
	same(t, "edited", tick(t, p, files{"plan.md": "- [x] T001 Old\n- [ ] T002 New\n- [ ] T003 Sweep\n"}, "T001"), "map[plan.md:- [x] T001 Old\n- [ ] T002 New\n- [x] T003 Sweep\n]")
	same(t, "removed", tick(t, p, files{}, "T001"), "map[]")
}

func TestTickWithoutBoxes(t *testing.T) {
	project := files{"a.md": own("A", ""), "p/01-01-PLAN.md": "<task><name>One</name></task>\n<task><name>Two</name></task>\n"}
	same(t, "own format", tick(t, read(t, project, "a.md"), project, "a"), "map[]")
	p := read(t, project, "p")
	same(t, "half a plan", tick(t, p, project, "01-01.1"), "map[]")
	holds(t, tick(t, p, project, "01-01.1 01-01.2"), []string{"map[p/01-01-SUMMARY.md:", "- Two"})
}
