package workspace

import (
	"cmp"
	"os"
	"path/filepath"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
)

// Forbidden returns the folders that no job may write to, but for its own workspace.
func Forbidden(repo *git.Repo) []string {
	return append(Checkouts(repo), sandbox.Real(repo.CommonDir), Home(), cacheHome())
}

// Checkouts returns the real paths of the user's checkouts of a repository.
func Checkouts(repo *git.Repo) []string {
	var checkouts []string
	for _, dir := range append(repo.LinkedCheckouts(), repo.Top, repo.MainCheckout()) {
		checkouts = append(checkouts, sandbox.Real(dir))
	}
	return checkouts
}

// Unreadable returns the folders that no setting lets a job read: the git directory, which holds the record, and
// all workspaces.
func Unreadable(repo *git.Repo) []string {
	usual := defaultHome()
	closed := []string{sandbox.Real(repo.CommonDir), usual, userCache()}
	home := cmp.Or(chosenHome(), usual)
	if home == usual {
		return closed
	}
	// A folder that the user chose may hold their own things too.
	entries, _ := os.ReadDir(home) // there may be no pool yet
	for _, entry := range entries {
		if isNamed(entry.Name(), `[0-9a-f]{10}|`+cachesInChosenHome) {
			closed = append(closed, filepath.Join(home, entry.Name()))
		}
	}
	return closed
}

// Readable returns what a job must read of Sluice's own files about its workspace.
func (w *Workspace) Readable() []string {
	return []string{w.Root, w.Temp, w.tree.Excludes, w.Private(originFile), w.StartupDir()}
}
