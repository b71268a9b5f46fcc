// Package coordinate carries out the board's commands. Each edit is made under the repository's
// lock, whole or not at all, and nothing is committed.
package coordinate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// Outcome is what an edit of the board came to.
type Outcome struct {
	ID      string        `json:"id,omitempty"`
	Section board.Section `json:"section,omitempty"`
	Shape   board.Shape   `json:"shape,omitempty"`
	// Divergence is set by a claim.
	Divergence *board.Divergence `json:"divergence,omitempty"`
	Written    []string          `json:"written"`
	// Removed holds the entries that were taken off the board.
	Removed  []string     `json:"removed,omitempty"`
	Findings finding.List `json:"-"`

	numbers *project.Numbering
}

// removedFile keeps, in the record's folder, the entries that were taken off the board. They may never have been
// committed.
const removedFile = "board-removed.md"

func (o *Outcome) edit(p *project.Project, change func(document.Folder) (map[string][]byte, error)) (err error) {
	folder := p.BoardFolder()
	if !folder.Exists(board.Dir) {
		return errNoBoard
	}
	o.Written, err = p.EditFilesIn(folder, func() (map[string][]byte, error) {
		files, err := change(folder)
		if err == nil && o.numbers != nil {
			err = o.numbers.Keep()
		}
		if err == nil {
			err = keepRemoved(p, o.Removed)
		}
		return files, err
	})
	return err
}

var errNoBoard = finding.New("no_board", "this checkout has no "+board.Dir, "sluice board init")

func (o *Outcome) editTasks(p *project.Project, change func(*board.Board) error) error {
	return o.edit(p, func(folder document.Folder) (map[string][]byte, error) {
		b, err := board.Open(folder)
		if err == nil {
			err = change(b)
		}
		if err != nil {
			return nil, err
		}
		content, err := b.Bytes()
		return map[string][]byte{board.TodoFile: content}, err
	})
}

func keepRemoved(p *project.Project, entries []string) error {
	if len(entries) == 0 || p.Store == nil {
		return nil
	}
	file, err := os.OpenFile(filepath.Join(p.Store.Dir, removedFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("keep a copy of the removed entries: %w", err)
	}
	_, err = file.WriteString(strings.Join(entries, "\n") + "\n")
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("keep a copy of the removed entries: %w", err)
	}
	return nil
}

// nextID returns an id that the files have nowhere, and never had.
func (o *Outcome) nextID(ctx context.Context, p *project.Project, prefix string, files ...string) (string, error) {
	var history string
	if p.Repo != nil {
		var err error
		history, err = p.Repo.WrittenIn(ctx, git.AllRefs, files[0])
		if err != nil {
			return "", fmt.Errorf("read the history of %s: %w", files[0], err)
		}
	}
	var err error
	o.numbers, err = p.Numbering(ctx, files, history)
	if err != nil {
		return "", fmt.Errorf("find the ids in use: %w", err)
	}
	return o.numbers.Next(prefix), nil
}
