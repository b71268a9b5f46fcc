package board_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/format/board"
)

const todo = "# TODO\n\n## In Progress\n\n- [ ] T-001 — A\n  - **Owner:** me\n  - Scope: `src/{a,b}/**`\n  - Note: one\n    two\n\n- [ ] T-002 — B\n  - Scope: src/a/\n\n" +
	"## Ready to Land\n\n## Blocked\n\n## Pending\n\n### Cache\n\n- [ ] T-003 — C\n\n## Deferred\n\n## Recently Completed\n\nRetention: 1\n\n- [x] T-004 — D\n"

func project(under document.Folder, todo, notes string) document.Source {
	return document.Overlay{Under: under, Files: map[string][]byte{
		board.TodoFile: []byte(todo), board.SpecsFile: []byte(notes), board.DecisionsFile: []byte(notes), board.HandoffFile: []byte(notes),
	}}
}

func FuzzBoardIsTheSameFromWindowsAndEditsKeepOtherTasks(f *testing.F) {
	f.Add(todo, "# Notes\n\n## D-001 — A\n\n- Status: superseded\n- Superseded by: D-002\n\n- S-001 — B\n")
	empty := document.Folder(f.TempDir())
	f.Fuzz(func(t *testing.T, todo, notes string) {
		linted := func(newline string) string {
			save := func(text string) string { return "\ufeff" + strings.NewReplacer("\r", "", "\n", newline).Replace(text) }
			return fmt.Sprint(board.Lint(project(empty, save(todo), save(notes)), func(string, string) (bool, bool) { return true, true }))
		}
		if got, want := linted("\r\n"), linted("\n"); got != want {
			t.Fatalf("with CRLF:\n%s\nwith LF:\n%s", got, want)
		}
		b, err := board.Read(project(empty, todo, notes))
		if err != nil {
			return
		}
		kept := map[string]int{}
		for _, task := range b.Tasks {
			if !strings.EqualFold(task.ID, "T-001") {
				kept[task.Title]++
			}
		}
		evicted, err := b.Move("T-001", board.Completed, board.Set(board.Note, "done"))
		if err != nil {
			return
		}
		for _, task := range append(parse(t, save(t, b)).Tasks, evicted...) {
			kept[task.Title]--
		}
		for title, lost := range kept {
			if lost > 0 {
				t.Errorf("%q is gone from %q", title, save(t, b))
			}
		}
	})
}
