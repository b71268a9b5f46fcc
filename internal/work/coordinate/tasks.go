package coordinate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// NewTask is a task to add. With Claim it is claimed at once, or not added at all.
type NewTask struct {
	Title, Namespace string
	Fields           []board.Field
	Claim            *Claiming
}

// Add puts a task on the board, with an id that was never used.
func Add(ctx context.Context, p *project.Project, request NewTask) (o Outcome, err error) {
	prefix := strings.Replace("T-"+strings.ToLower(request.Namespace)+"-", "--", "-", 1)
	if !board.ValidID(prefix + "001") {
		return o, finding.Usage("usage", fmt.Sprintf("%q cannot be part of an id", request.Namespace),
			"start with a letter, and use letters, digits and hyphens")
	}
	err = o.editTasks(p, func(b *board.Board) (err error) {
		o.ID, err = o.nextID(ctx, p, prefix, board.TodoFile)
		if err != nil {
			return err
		}
		o.Section = board.Pending
		if err := b.Add(o.ID, request.Title, append(request.Fields, today())...); err != nil || request.Claim == nil {
			return err
		}
		return o.claim(ctx, p, b, *request.Claim)
	})
	return o, err
}

func today() board.Field { return board.Set(board.Updated, board.Today()) }

// addingNotes has a new note follow the one that is there. Only `set` replaces one.
func addingNotes(t *board.Task, fields []board.Field) []board.Field {
	notes := []string{t.Get(board.Note)}
	for i, field := range fields {
		if field.Name == board.Note {
			notes = append(notes, field.Value)
			fields[i].Value = strings.Join(notes, " ")
		}
	}
	return fields
}

// Move puts a task in another section, or only sets fields if to is empty. Claims are taken with
// Claim and completed with Done, which check what a move does not.
func Move(p *project.Project, id string, to board.Section, fields []board.Field) (o Outcome, err error) {
	err = o.editTasks(p, func(b *board.Board) error {
		t, err := b.Find(id)
		if err != nil {
			return err
		}
		o.ID, o.Section = t.ID, cmp.Or(to, t.Section)
		switch {
		case o.Section == board.Completed && !t.Done:
			return finding.Usage("usage", "a task is completed with another command", "sluice board done "+t.ID)
		case o.Section == board.InProgress && t.Section != board.InProgress && !t.Claims(),
			o.Section.Active() && !t.Section.Active() && len(t.Scope().Globs) > 0:
			return finding.Usage("usage", t.ID+" holds no claim, and work starts with one",
				"sluice board claim "+t.ID+" --scope GLOB")
		case !t.Done || o.Section != board.Completed:
			fields = append(fields, today())
		}
		if to != "" {
			fields = addingNotes(t, fields)
		}
		evicted, err := b.Move(id, o.Section, fields...)
		for _, t := range evicted {
			o.Removed = append(o.Removed, t.Text())
		}
		return err
	})
	return o, err
}

// Done completes a task. If it has a Target, that must hold the commit landed, by default this checkout's.
func Done(ctx context.Context, p *project.Project, id, landed string, fields []board.Field) (o Outcome, err error) {
	err = o.edit(p, func(folder document.Folder) (files map[string][]byte, err error) {
		b, err := board.Open(folder)
		if err != nil {
			return nil, err
		}
		t, err := b.Find(id)
		if err != nil {
			return nil, err
		}
		o.ID, o.Section = t.ID, board.Completed
		if t.Done && t.Section == board.Completed {
			o.Findings = finding.List{finding.Note("done_already", t.ID+" is completed already", "")}
			return nil, nil
		}
		if target := t.TargetRef(); target != "" || landed != "" {
			commit := cmp.Or(landed, "HEAD")
			target := cmp.Or(target, "HEAD")
			if held, _ := reachable(ctx, p)(commit, target); !held {
				return nil, finding.New("not_landed", fmt.Sprintf("%s is not reachable from %s", commit, target),
					fmt.Sprintf("merge it first, name the merged commit with --landed, or: "+
						"sluice board move %s ready --landing \"…\"", t.ID))
			}
			if resolved, _ := p.Repo.Resolve(commit); landed != "" {
				fields = append(fields, board.Set(board.Landed, resolved.Short()))
			}
		}
		files, o.Removed, err = board.Complete(folder, id, append(addingNotes(t, fields), today())...)
		return files, err
	})
	return o, err
}

// Cancel deletes a task and its handoff. Its id stays taken.
func Cancel(p *project.Project, id string) (o Outcome, err error) {
	err = o.edit(p, func(folder document.Folder) (map[string][]byte, error) {
		b, err := board.Open(folder)
		if err != nil {
			return nil, err
		}
		t, err := b.Find(id)
		if err != nil {
			return nil, err
		}
		b.Remove(t)
		o.ID, o.Removed = t.ID, []string{t.Text()}
		files := map[string][]byte{}
		files[board.TodoFile], err = b.Bytes()
		if err != nil {
			return nil, err
		}
		return files, o.clearHandoff(folder, t.ID, files)
	})
	return o, err
}

func reachable(ctx context.Context, p *project.Project) board.Reachable {
	return func(commit, target string) (held, known bool) {
		if p.Repo == nil {
			return false, false
		}
		from, _ := p.Repo.Resolve(commit) // either may be any text
		in, _ := p.Repo.Resolve(target)
		if from == "" || in == "" {
			return false, false
		}
		held, err := p.Repo.IsAncestor(ctx, from, in)
		return held, err == nil
	}
}
