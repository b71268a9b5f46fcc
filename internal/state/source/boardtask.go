package source

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
)

var boardRecipe = change.Recipe{Source: "board"}

// boardTasks are asks that stand on the board, and are completed there when they land.
type boardTasks struct{ asks }

// namedBoardTask returns the task that an id names, or nil. A change that is open goes by its record once its task
// has left the pending ones.
func (s *selector) namedBoardTask(id string, recorded *change.Change) *board.Task {
	if recorded == nil {
		return s.view.Board().Task(id)
	}
	t := s.view.Board().Task(recorded.BoardTask)
	if t != nil && recorded.Open() && t.Section != board.Pending {
		return nil
	}
	return t
}

// addBoardTask adds a task of the board as a change, after those that it depends on.
func (s *selector) addBoardTask(t *board.Task, waiting []string) (string, error) {
	id := t.ID
	if !board.ValidID(id) {
		id = changeID("task", t.ID, t.ID)
	}
	if s.has(id) {
		return id, nil
	}
	ask := askOf(t)
	hash := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(ask)))
	objective := change.Objective{
		Title: firstLine(t.Title), Ask: ask, Hash: hash, BoardTask: t.ID,
		Type: s.selection.Type, Breaking: s.selection.Breaking, MinColor: leastColor(s.selection.Type),
	}
	switch {
	case t.Done:
	case t.Section != board.Pending:
		message := fmt.Sprintf("%s is in %s, and only a pending task is run", t.ID, t.Section)
		fix := "sluice board move " + t.ID + " pending"
		return "", finding.New("task_not_pending", message, fix).At(board.TodoFile, t.Line)
	case slices.Contains(waiting, t.ID):
		message := "these tasks wait for each other: " + strings.Join(append(waiting, t.ID), " → ")
		return "", finding.New("dependency_cycle", message, "remove one of the dependencies").At(board.TodoFile, t.Line)
	default:
		for _, parent := range s.view.Board().Unfinished(t) {
			parentID, err := s.addBoardTask(parent, append(slices.Clip(waiting), t.ID))
			if err != nil {
				return "", err
			}
			objective.After = append(objective.After, parentID)
		}
	}
	s.add(Item{ID: id, Objective: objective, Recipe: forAsk(boardRecipe, objective), Done: t.Done})
	return id, nil
}

// askOf words a task without the fields that only say who works on it and where.
func askOf(t *board.Task) string {
	bookkeeping := []string{board.Owner, board.Agent, board.Updated, board.Base, board.Target, board.Workstream}
	lines := []string{t.Title}
	for _, field := range t.Fields {
		if !slices.Contains(bookkeeping, field.Name) {
			lines = append(lines, "- "+field.Name+": "+field.Value)
		}
	}
	return strings.Replace(strings.Join(lines, "\n"), "\n", "\n\n", 1) + t.Remarks()
}

func (boardTasks) Obstacle(l Landing, c *change.Change) *Obstacle {
	switch t := l.View.Board().Task(c.BoardTask); {
	case t == nil:
		return &Obstacle{"task_gone", "its task is no longer on the board", "sluice reject " + c.ID}
	case t.TargetRef() != "" && strings.TrimPrefix(t.TargetRef(), "origin/") != l.Branch:
		const fix = "land it there with --base-branch, or change the Target"
		return &Obstacle{"other_branch", "its task's Target is " + t.TargetRef(), fix}
	}
	return nil
}

func (boardTasks) MarkInMerge(l Landing, tree git.ID, c *change.Change) (git.ID, error) {
	return l.EditBoardInMerge(tree, completing(c))
}

func (boardTasks) MarkOnDisk(l Landing, c *change.Change) finding.List {
	return l.EditBoardOnDisk(c, completing(c))
}

// completing returns the edit that completes a change's task. A task that is gone or done needs nothing.
func completing(c *change.Change) BoardEdit {
	return func(files document.Source) (map[string][]byte, error) {
		b, _ := board.Read(files) // one that cannot be read has no task
		if t := b.Task(c.BoardTask); t == nil || t.Done {
			return nil, nil
		}
		// The proof says that it is done, whatever the board's state.
		edited, _, _ := board.Complete(files, c.BoardTask, board.Set(board.Agent, board.SluiceAgent),
			board.Set(board.Updated, board.Today()), board.Set(board.Landed, c.Tip.Short()))
		return edited, nil
	}
}
