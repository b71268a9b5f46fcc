package source

import (
	"fmt"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
)

// BoardEdit returns the board's files that it changes, by their path in the repository.
type BoardEdit func(files document.Source) (map[string][]byte, error)

// boardIsEdited reports whether the user has uncommitted edits of the board, as they do while they hold a claim.
func (l Landing) boardIsEdited() bool {
	return l.Checkout.EditedBelow(board.Dir) ||
		l.Checkout.Edited(board.TodoFile, board.DecisionsFile, board.HandoffFile)
}

// EditBoardInMerge returns the tree of a merge with an edit of the board, unless the user is editing that.
func (l Landing) EditBoardInMerge(tree git.ID, edit BoardEdit) (git.ID, error) {
	if l.boardIsEdited() {
		return tree, nil
	}
	// No change may touch the board, so it is as the merge before this one left it.
	files, err := l.Project.Repo.Files(l.Onto, "")
	if err != nil {
		return "", fmt.Errorf("read the board: %w", err)
	}
	edited, err := edit(files)
	if err != nil {
		return "", err
	}
	for name, content := range edited {
		if tree, err = l.Project.Repo.Put(tree, name, content); err != nil {
			return "", fmt.Errorf("write %s into the merge: %w", name, err)
		}
	}
	return tree, nil
}

// EditBoardOnDisk makes the edit in a board that the user has edited, or after a merge by hand. Nothing is committed.
func (l Landing) EditBoardOnDisk(c *change.Change, edit BoardEdit) finding.List {
	if l.Checkout.Dir == "" || !l.boardIsEdited() && !l.View.Merged(c) {
		return nil
	}
	folder := document.Folder(l.Checkout.Dir)
	if _, err := l.Project.EditFilesIn(folder, func() (map[string][]byte, error) { return edit(folder) }); err != nil {
		message := "the board could not be brought up to date: " + err.Error()
		return finding.List{finding.Warn("board_not_marked", message, "do it with `sluice board done` or `decide`")}
	}
	return nil
}
