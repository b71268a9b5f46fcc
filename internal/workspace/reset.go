package workspace

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/git"
)

// Layout is what a job wants to find in its workspace.
type Layout struct {
	git.Clone
	// Dir is the project's folder in the repository.
	Dir string
	// Keep names build caches that may stay between jobs, relative to the project.
	Keep []string
}

// junk is what tools drop beside sources and nobody means to commit.
var junk = []string{"__pycache__/", ".pytest_cache/", ".DS_Store", "node_modules/", ".venv/", "**/.sluice/job/"}

// Reset leaves the files of a commit, what the setup command installed and the build caches, and
// nothing else: no job can leave anything for the next to find.
func (w *Workspace) Reset(ctx context.Context, layout Layout) error {
	begun := time.Now()
	caches, err := w.caches(layout)
	if err != nil {
		return err
	}
	if !isFolder(filepath.Dir(w.Root)) || !isFolder(w.Root) || w.fill(ctx, layout, caches) != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := w.wipe(); err != nil {
			return err
		}
		if err := w.fill(ctx, layout, caches); err != nil {
			return err
		}
	}
	if w.checkoutCost == 0 {
		w.checkoutCost = time.Since(begun)
	}
	return nil
}

func (w *Workspace) wipe() error {
	w.installed = installation{}
	return errors.Join(w.saveInstallation(), removeAll(w.tree.Index), removeAll(filepath.Dir(w.Root)), os.MkdirAll(w.Root, 0o755))
}

func (w *Workspace) fill(ctx context.Context, layout Layout, caches []string) error {
	kept := slices.Clone(caches)
	for _, file := range w.installed.Files {
		kept = append(kept, git.Literal(file))
	}
	if err := w.setExcludes(kept); err != nil {
		return err
	}
	if err := errors.Join(removeAll(filepath.Join(w.Root, ".git")), removeAll(w.Temp), os.Mkdir(w.Temp, 0o700)); err != nil {
		return err
	}
	if err := w.tree.Checkout(ctx, layout.Head); err != nil {
		return err
	}
	if err := w.tree.Clean(ctx, kept); err != nil {
		return err
	}
	return w.tree.Lend(layout.Clone)
}

// caches returns ignore patterns for the folders that build tools check against the sources
// themselves. Others, such as Python's bytecode or Maven's classes, can outlive a checkout wrongly.
func (w *Workspace) caches(layout Layout) ([]string, error) {
	files, err := w.pool.repo.Files(layout.Head, layout.Dir)
	if err != nil {
		return nil, err
	}
	patterns := []string{".gradle/"}
	if w.pool.kind == ForAgents && w.installed.Command == "" {
		patterns = append(patterns, "node_modules/", ".venv/") // the agent installed them itself
	}
	names := slices.Clone(layout.Keep)
	if files.Exists("Cargo.toml") {
		names = append(names, "target")
	}
	for _, name := range names {
		patterns = append(patterns, git.Literal(path.Join(layout.Dir, name)))
	}
	return patterns, nil
}

// setExcludes keeps junk and what stays between jobs out of snapshots.
func (w *Workspace) setExcludes(kept []string) error {
	excludes := strings.Join(append(slices.Clone(junk), kept...), "\n") + "\n"
	if excludes == w.excludes {
		return nil
	}
	w.excludes = excludes
	return os.WriteFile(w.tree.Excludes, append([]byte(excludes), w.pool.repo.UserExcludes()...), 0o600)
}

// Snapshot returns the tree of the workspace's files, less the given paths. Call it only when no
// process of the job is left.
func (w *Workspace) Snapshot(ctx context.Context, without []string) (git.ID, error) {
	if !isFolder(filepath.Dir(w.Root)) || !isFolder(w.Root) {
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
	// Git would record a bare pointer for a repository that a scaffolding tool made, and lose its files.
	for {
		embedded, err := w.tree.Embedded(ctx)
		if err != nil {
			return "", err
		}
		if len(embedded) == 0 {
			return w.tree.Snapshot(ctx)
		}
		for _, dir := range embedded {
			if err := root.RemoveAll(path.Join(dir, ".git")); err != nil {
				return "", err
			}
		}
	}
}

// ErrDestroyed says that a job removed or replaced its own workspace.
var ErrDestroyed = errors.New("the workspace folder was removed or replaced")
