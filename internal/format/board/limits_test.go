package board_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/format/board"
)

func TestLintOfLargeAndMistypedBoards(t *testing.T) {
	claims := func(n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "- [ ] T-big-%03d — A\n  - Owner: a\n  - Agent: b\n  - Scope: `src/%[1]d/**`\n", i+1)
		}
		return text.String()
	}
	for name, c := range map[string]struct{ tasks, want string }{
		"a thousand claims": {claims(1000), ""},
		"too many tasks":    {claims(5001), "too_large"},
		"too long a task":   {claims(1) + strings.Repeat("    more\n", 500), "too_large"},
		"empty box":         {"- [] T-009 — A\n", "board_task_unread"},
		"indented":          {claims(1) + " - [ ] T-009 — A\n", "board_task_unread"},
		"a step":            {claims(1) + "  - [ ] T-009 is told\n", ""},
	} {
		text := strings.Replace(string(board.Fresh()[board.TodoFile]), "## In Progress\n", "## In Progress\n\n"+c.tasks, 1)
		var got []string
		for _, f := range board.Lint(project(document.Folder(t.TempDir()), text, ""), nil) {
			got = append(got, f.Code)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLintNamesAHeadingThatLacksItsSpace(t *testing.T) {
	found := board.Lint(project(document.Folder(t.TempDir()), string(board.Fresh()[board.TodoFile]), "##D-001 — A\n"), nil)
	if len(found) != 3 || found[0].Code != "board_heading_unread" {
		t.Errorf("got %v", found)
	}
}
