package board_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	os.Exit(m.Run())
}

func parse(t rapid.TB, content []byte) *board.Board {
	doc, err := document.Decode(board.TodoFile, content)
	if err != nil {
		t.Fatal(err)
	}
	return board.Parse(doc)
}

func save(t rapid.TB, b *board.Board) []byte {
	content, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func lint(b *board.Board) finding.List {
	return slices.DeleteFunc(b.Lint(func(string, string) (bool, bool) { return true, true }), func(f finding.Finding) bool { return f.Severity == finding.Info })
}

var texts = rapid.SampledFrom([]string{"plain", "größe 日本", "two\nlines", "- [ ] T-999 — planted\n## Pending", "<!-- open", "```", "a: b — c"})

// handWritten draws a clean board as people keep them, and what encodes a text as that file is.
func handWritten(t *rapid.T) (content []byte, encode func(string) string) {
	gap := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "gap")
	bullet := rapid.SampledFrom([]string{"  - ", "    * ", "\t- "}).Draw(t, "bullet")
	next := 0
	entries := func(box string, fields ...string) (text string) {
		for range rapid.IntRange(0, 2).Draw(t, "entries") {
			next++
			text += fmt.Sprintf("- [%s] T-%03d — Task %[2]d  \n", box, next)
			for _, field := range fields {
				text += bullet + strings.ReplaceAll(field, "#", fmt.Sprint(next)) + "\n"
			}
			text += rapid.SampledFrom([]string{"", bullet + "**Acceptance:** it\n      wraps\n", "\n  ```\n  ## Code\n  - [ ] no task\n  ```\n", bullet + "[ ] a step\n"}).Draw(t, "more") + gap
		}
		return text
	}
	filler := func() string {
		return rapid.SampledFrom([]string{"", "\n", "\n<!-- Vacío -->\n\n", "\n<!--\n- [ ] T-000 — example\n-->\n", "\nSome words.\n\n"}).Draw(t, "filler")
	}
	text := "# Tareas\n## In Progress\n" + filler() + entries(" ", "Owner: o", "Agent: a", "Scope: `own/#/**`") + "## Ready to Land\n" + filler() + "## Blocked\n" + filler() +
		"## Pending\n" + rapid.SampledFrom([]string{"", "### Cache\n" + entries(" ") + "### General\n"}).Draw(t, "groups") + filler() + entries(" ", "Note: n") +
		"## Deferred\n" + filler() + "## Recently Completed\nRetention: 3\n" + filler() + entries("x", "Scope: released", "Updated: 2026-01-01")
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	saved := rapid.SampledFrom([]encoding.Encoding{encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}).Draw(t, "encoding")
	whole := func(text string) string {
		encoded, _ := saved.NewEncoder().String(strings.ReplaceAll(text, "\n", newline))
		return encoded
	}
	mark := strings.TrimSuffix(strings.TrimSuffix(whole("x"), "\x00"), "x")
	return []byte(whole(text)), func(text string) string { return strings.TrimPrefix(whole(text), mark) }
}

// operate makes one valid edit, and returns the ids of the tasks that it may change.
func operate(t *rapid.T, b *board.Board, newID string) (touched []string) {
	date := board.Set(board.Updated, "2026-02-02")
	if len(b.Tasks) == 0 || rapid.IntRange(0, 4).Draw(t, "add") == 0 {
		if err := b.Add(newID, texts.Draw(t, "title"), date); err != nil {
			t.Fatal(err)
		}
		return []string{newID}
	}
	task, text := b.Tasks[rapid.IntRange(0, len(b.Tasks)-1).Draw(t, "task")], texts.Draw(t, "text")
	claim := []board.Field{board.Set(board.Owner, "o"), board.Set(board.Agent, text), board.Set(board.Scope, "`own/"+task.ID+"`")}
	needs := map[board.Section][]board.Field{
		board.InProgress: claim, board.ReadyToLand: append(slices.Clone(claim), board.Set(board.Landing, text)), board.Blocked: {board.Set(board.BlockedBy, text)},
		board.Deferred: {board.Set(board.Reason, text), board.Set(board.ResumeWhen, "v2 ships")}, board.Pending: {board.Set(board.Note, text)},
	}
	to := rapid.SampledFrom([]board.Section{board.InProgress, board.ReadyToLand, board.Blocked, board.Pending, board.Deferred, board.Completed, ""}).Draw(t, "to")
	if to == "" || to == board.Completed && task.Done {
		b.Remove(task)
		return []string{task.ID}
	}
	evicted, err := b.Move(task.ID, to, append(needs[to], date)...)
	if err != nil || b.Task(task.ID).Section != to {
		t.Fatalf("%s to %s: %v", task.ID, to, err)
	}
	for _, gone := range evicted {
		touched = append(touched, gone.ID)
	}
	return append(touched, task.ID)
}

func TestEditsKeepTheLintCleanAndOtherBytesAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content, encode := handWritten(t)
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			before, b := parse(t, content), parse(t, content)
			touched := operate(t, b, fmt.Sprintf("T-%03d", 100+step))
			content = save(t, b)
			after := parse(t, content)
			if found := lint(after); len(found) > 0 {
				t.Fatalf("%v in\n%s", found, content)
			}
			others := func(b *board.Board) (entries []string) {
				for _, task := range b.Tasks {
					if !slices.Contains(touched, task.ID) {
						entries = append(entries, string(task.Section)+task.Text())
						if !strings.Contains(string(content), encode(task.Text())) {
							t.Fatalf("%s is not as it was saved in\n%q", task.ID, content)
						}
					}
				}
				return entries
			}
			if !slices.Equal(others(before), others(after)) || before.Frame() != after.Frame() {
				t.Fatalf("more than %v changed from\n%s\nto\n%s", touched, save(t, before), content)
			}
		}
	})
}

func TestEditsOfDifferentTasksMergeCleanly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content, _ := handWritten(t)
		var sides [2]*board.Board
		var touched [2][]string
		for side := range sides {
			sides[side] = parse(t, content)
			for step := range rapid.IntRange(1, 4).Draw(t, "steps") {
				touched[side] = append(touched[side], operate(t, sides[side], fmt.Sprintf("T-%d0%d", side+1, step))...)
			}
			sides[side] = parse(t, save(t, sides[side]))
		}
		merged, conflicts, _ := board.Merge(parse(t, content), sides[0], sides[1])
		for _, id := range conflicts {
			if !slices.Contains(touched[0], id) || !slices.Contains(touched[1], id) {
				t.Fatalf("%s conflicts, and only one side changed it", id)
			}
		}
		if found := lint(merged); len(conflicts) == 0 && found.Failed() || len(conflicts) > 0 && !found.Failed() {
			t.Fatalf("conflicts %v and %v in\n%s", conflicts, found, save(t, merged))
		}
		for side, b := range sides {
			for _, id := range touched[side] {
				want, got := b.Task(id), merged.Task(id)
				// Retention may remove what was completed.
				if slices.Contains(touched[1-side], id) || got == nil && (want == nil || want.Done) {
					continue
				}
				if want == nil || got == nil || got.Text() != want.Text() || got.Section != want.Section {
					t.Fatalf("the edit of %s is lost in\n%s", id, save(t, merged))
				}
			}
		}
	})
}

func TestOverlapMissesNoFileThatTwoGlobsName(t *testing.T) {
	joined := func(t *rapid.T, parts ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 3).Draw(t, "segments"), "/")
	}
	segments := []string{"a", "b", "**", "*", "*.go", "a*", "?.go", "{a,b}", "[ab].go", "a.go"}
	rapid.Check(t, func(t *rapid.T) {
		x, y := joined(t, segments...), joined(t, segments...)
		for range 40 {
			if file := joined(t, "a", "b", "a.go", "b.go"); doublestar.MatchUnvalidated(x, file) && doublestar.MatchUnvalidated(y, file) && len(board.Overlapping([]string{x}, []string{y})) == 0 {
				t.Fatalf("%s and %s both name %s", x, y, file)
			}
		}
	})
	for _, apart := range [][2]string{{"src/*.go", "src/*.md"}, {"src/a/**", "src/ab/**"}, {"**/*.md", "src/a.go"}, {"src/*.go", "src/api/**"}, {"{a,b}/**", "c"}} {
		if shared := board.Overlapping(apart[:1], apart[1:]); len(shared) > 0 {
			t.Errorf("%v overlap", apart)
		}
	}
}

func TestScopesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"`cache/**`, `cmd/serve.go`":        "[cache/** cmd/serve.go] false",
		"src/a.go; docs\\guide/ and `lib`.": "[src/a.go docs/guide lib] false",
		"`web/**` (not `web/api`, `web/b`)": "[web/**] true",
		"everything except `vendor/`":       "[] true",
		"Released.":                         "[] false",
	} {
		if scope := board.ParseScope(text); fmt.Sprint(scope.Globs, " ", scope.Prose) != want {
			t.Errorf("%s is read as %v", text, scope)
		}
	}
}
