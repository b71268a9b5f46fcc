package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/stack"
)

// ErrDestroyed says that a job removed or replaced its own workspace.
var ErrDestroyed = errors.New("the workspace folder was removed or replaced")

// Snapshot is a workspace's files as a tree.
type Snapshot struct {
	Tree git.ID
	// LeftOut says what could not go into it, if anything.
	LeftOut string
}

// Snapshot stores the files in a workspace that was reset to a commit, less the given paths. Call
// it only when no process of the job is left.
func (w *Workspace) Snapshot(ctx context.Context, commit git.ID, without []string) (Snapshot, error) {
	if !w.intact() {
		return Snapshot{}, ErrDestroyed
	}
	snapshot, err := w.snapshot(ctx, commit, without, false)
	if err != nil && !document.NoRoom(err) {
		// Whatever a job leaves must not keep the rest of its work from being stored.
		unlock(w.Root)
		return w.snapshot(ctx, commit, without, true)
	}
	return snapshot, err
}

func (w *Workspace) snapshot(ctx context.Context, commit git.ID, without []string, leniently bool) (Snapshot, error) {
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return Snapshot{}, err
	}
	defer root.Close()
	for _, file := range without {
		_ = root.RemoveAll(file) // fails where a link leads out, and git does not follow those
	}
	strays, err := w.tree.Strays(commit)
	if err != nil {
		return Snapshot{}, err
	}
	for _, stray := range strays {
		if stray != ".git" && !slices.Contains(w.installed.Files, stray) {
			if err := dissolveRepositories(filepath.Join(w.Root, stray)); err != nil {
				return Snapshot{}, err
			}
		}
	}
	foreign, err := w.editedInSubmodules(ctx, w.tree, commit)
	if err != nil {
		return Snapshot{}, err
	}
	tree, complaint, err := w.tree.Snapshot(ctx, leniently)
	if len(foreign) > 0 {
		edits := "edits inside a submodule, which is another repository: " + finding.Some(foreign, 5)
		complaint = strings.TrimSpace(edits + "\n" + complaint)
	}
	return Snapshot{tree, complaint}, err
}

// dissolveRepositories removes the git directories that scaffolding tools make. Git would record
// a bare pointer to such a folder, and lose its files.
func dissolveRepositories(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // git says so if an unreadable folder matters
		case entry.Name() == ".git":
			if err := removeAll(path); err != nil || !entry.IsDir() {
				return err
			}
			return fs.SkipDir
		case entry.IsDir() && slices.Contains(stack.JunkFolders(), entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
}
