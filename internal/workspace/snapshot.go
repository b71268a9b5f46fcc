package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/git"
)

// ErrDestroyed says that a job removed or replaced its own workspace.
var ErrDestroyed = errors.New("the workspace folder was removed or replaced")

// Snapshot returns the tree of the files in a workspace that was reset to a commit, less the
// given paths. Call it only when no process of the job is left.
func (w *Workspace) Snapshot(ctx context.Context, commit git.ID, without []string) (git.ID, error) {
	if !w.intact() {
		return "", ErrDestroyed
	}
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	for _, file := range without {
		_ = root.RemoveAll(file) // fails where a link leads out, and git does not follow those
	}
	strays, err := w.tree.Strays(commit)
	if err != nil {
		return "", err
	}
	for _, stray := range strays {
		if stray != ".git" && !slices.Contains(w.installed.Files, stray) {
			if err := dissolveRepositories(filepath.Join(w.Root, stray)); err != nil {
				return "", err
			}
		}
	}
	return w.tree.Snapshot(ctx)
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
		case entry.IsDir() && slices.Contains(junk, entry.Name()+"/"):
			return fs.SkipDir
		}
		return nil
	})
}
