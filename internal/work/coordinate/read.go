package coordinate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// Task is an entry of the board, or a change of Sluice shown as one.
type Task struct {
	ID      string            `json:"id"`
	Title   string            `json:"title"`
	Section board.Section     `json:"section"`
	Done    bool              `json:"done"`
	Fields  map[string]string `json:"fields"`
	// Change is the id of the change that Sluice has under way for it. Until that lands, todo.md does not say so.
	Change string `json:"change,omitempty"`
	// Elsewhere words a claim on it that only another worktree or branch has.
	Elsewhere string `json:"elsewhere,omitempty"`
}

// Listing is the board at a glance.
type Listing struct {
	Tasks   []Task `json:"tasks"`
	Tracker string `json:"tracker,omitempty"`
}

// List returns every task, whatever rules it breaks, and the changes that are under way.
func List(ctx context.Context, p *project.Project) (Listing, error) {
	b, err := board.Read(p.BoardFolder())
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Tasks: make([]Task, len(b.Tasks)), Tracker: b.Tracker()}
	for i, t := range b.Tasks {
		listing.Tasks[i] = Task{ID: t.ID, Title: t.Title, Section: t.Section, Done: t.Done, Fields: map[string]string{}}
		for _, field := range t.Fields {
			listing.Tasks[i].Fields[field.Name] = strings.TrimSpace(listing.Tasks[i].Fields[field.Name] + "\n" +
				field.Value)
		}
	}
	claims, err := p.Claims(ctx)
	if err != nil {
		return listing, fmt.Errorf("gather the claims: %w", err)
	}
	for _, claim := range claims {
		at := slices.IndexFunc(listing.Tasks, func(t Task) bool { return t.ID == claim.Task })
		if at >= 0 &&
			claim.Where != "" {
			listing.Tasks[at].Elsewhere = claim.Agent + " " + claim.Where
		}
	}
	underway, err := p.Underway()
	for _, u := range underway {
		at := slices.IndexFunc(listing.Tasks, func(t Task) bool {
			return t.ID == u.BoardTask && u.BoardTask != "" && !t.Done
		})
		if at < 0 {
			at = len(listing.Tasks)
			listing.Tasks = append(listing.Tasks, Task{ID: u.ID, Title: u.Title, Fields: map[string]string{}})
		}
		t := &listing.Tasks[at]
		t.Change, t.Section = u.ID, board.InProgress
		t.Fields[board.Agent] = u.Claim.Agent
		t.Fields[board.Updated] = u.Claim.Updated
		if len(u.Claim.Scope) > 0 {
			t.Fields[board.Scope] = "`" + strings.Join(u.Claim.Scope, "`, `") + "`"
		}
		switch u.State {
		case change.Ready:
			t.Section = board.ReadyToLand
			t.Fields[board.Landing] = fmt.Sprintf("`sluice land %s` merges it into %s", u.ID, u.Target)
		case change.Waiting, change.Parked:
			t.Section, t.Fields[board.BlockedBy] = board.Blocked, u.Reason
		}
	}
	return listing, err
}

// Lint returns all that breaks the board's rules.
func Lint(ctx context.Context, p *project.Project) finding.List {
	if !p.BoardFolder().Exists(board.Dir) {
		return finding.List{finding.Note("no_board", errNoBoard.Message, errNoBoard.Fix)}
	}
	return board.Lint(p.BoardFolder(), reachable(ctx, p))
}

// Context returns what bears on some work, with the claims of all places. At level 0 nothing is read.
func Context(ctx context.Context, p *project.Project, q board.Query) (board.Context, error) {
	var claims []board.Claim
	if q.Level > board.Direct {
		var err error
		claims, err = p.Claims(ctx)
		underway, underwayErr := p.Underway()
		err = cmp.Or(err, underwayErr)
		if err != nil {
			return board.Context{}, err
		}
		for _, u := range underway {
			claims = append(claims, u.Claim)
		}
	}
	found, err := board.Gather(p.BoardFolder(), claims, q)
	if err == nil && q.Level > board.Direct && board.ValidID(q.Task) && found.Task == nil &&
		p.BoardFolder().Exists(board.TodoFile) {
		err = finding.Usage("unknown_task", "the board has no task "+q.Task, "`sluice board list` shows the tasks")
	}
	return found, err
}
