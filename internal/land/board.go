package land

import (
	"context"
	"maps"
	"strings"

	"sluice/internal/board"
	"sluice/internal/document"
	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/record"
)

// completed returns the board's files with a change's task completed. A task that is gone or done needs nothing.
func completed(source document.Source, c *record.Change) map[string][]byte {
	b, _ := board.Read(source) // one that cannot be read has no task
	if t := b.Task(c.BoardTask); t == nil || t.Done {
		return nil
	}
	files, _, _ := board.Complete(source, c.BoardTask, // the proof says that it is done, whatever the board's state
		board.Set(board.Agent, record.AgentName), board.Set(board.Updated, board.Today()), board.Set(board.Landed, c.Tip.Short()))
	return files
}

// boardIsEdited reports whether the user has uncommitted edits of the board, as they do while they hold a claim.
func (q *queue) boardIsEdited() bool {
	return q.checkout.EditedBelow(board.Dir) || q.checkout.Edited(board.TodoFile, board.DecisionsFile, board.HandoffFile)
}

// markBoard completes a change's task and records its accepted decisions, in the merge itself.
func (q *queue) markBoard(ctx context.Context, tree, onto git.ID, c *record.Change) (git.ID, error) {
	if c.BoardTask == "" && len(c.Accepted()) == 0 || q.boardIsEdited() {
		return tree, nil
	}
	// No change may touch the board, so it is as the merge before this one left it.
	source, err := q.project.Repo.Files(onto, "")
	if err != nil {
		return "", err
	}
	files, err := q.project.WithOffers(ctx, source, c, c.Accepted()...)
	maps.Copy(files, completed(source, c))
	for name, content := range files {
		if err == nil {
			tree, err = q.project.Repo.Put(tree, name, content)
		}
	}
	return tree, err
}

// markBoardOnDisk does that in a board that the user has edited, or after a merge by hand. Nothing is committed.
func (q *queue) markBoardOnDisk(ctx context.Context, c *record.Change) error {
	if c.BoardTask == "" && len(c.Accepted()) == 0 || q.checkout.Dir == "" || !q.boardIsEdited() && !q.view.Merged(c) {
		return nil
	}
	folder := document.Folder(q.checkout.Dir)
	_, err := q.project.EditFilesIn(folder, func() (map[string][]byte, error) {
		files, err := q.project.WithOffers(ctx, folder, c, c.Accepted()...)
		maps.Copy(files, completed(folder, c))
		return files, err
	})
	return err
}

// claimed returns the fate of a change that the board does not let land.
func (q *queue) claimed(c *record.Change, touched []string) (*fate, error) {
	switch t := q.view.Board().Task(c.BoardTask); {
	case c.BoardTask == "":
	case t == nil:
		return new(refused("task_gone", "its task is no longer on the board", "sluice reject "+c.ID)), nil
	case t.TargetRef() != "" && strings.TrimPrefix(t.TargetRef(), "origin/") != q.branch:
		return new(refused("other_branch", "its task's Target is "+t.TargetRef(), "land it there with --base-branch, or change the Target")), nil
	}
	if q.ignoreClaims || c.Options.IgnoreClaims {
		return nil, nil
	}
	claims, err := q.claims()
	if why := project.InTheWay(claims, c.Order, touched); why != "" {
		return new(refused("claimed", why, "land it once that claim is released, or now with --ignore-claims")), err
	}
	return nil, err
}
