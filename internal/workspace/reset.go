package workspace

import (
	"context"
	"errors"
	"os"
	"path"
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
var junk = []string{"__pycache__/", ".pytest_cache/", ".DS_Store", "node_modules/", ".venv/", ".gradle/", "**/.sluice/job/"}

// Reset leaves the files of a commit, what the setup command installed and the build caches, and
// nothing else: no job can leave anything for the next to find.
func (w *Workspace) Reset(ctx context.Context, layout Layout) error {
	begun := time.Now()
	caches, err := w.caches(layout)
	if err != nil {
		return err
	}
	if !w.intact() || w.fill(ctx, layout, caches) != nil {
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
	return errors.Join(w.saveInstallation(), removeAll(w.tree.Index), removeAll(w.Private("work")), os.MkdirAll(w.Root, 0o755))
}

func (w *Workspace) fill(ctx context.Context, layout Layout, caches keepList) error {
	kept := keepList{append(slices.Clone(caches.paths), w.installed.Files...), caches.names}
	if err := w.setExcludes(kept); err != nil {
		return err
	}
	strays, err := w.tree.Strays(layout.Head)
	if err != nil {
		return err
	}
	for _, stray := range strays {
		if err := kept.removeRest(w.Root, stray); err != nil {
			return err
		}
	}
	if err := errors.Join(removeAll(w.Temp), os.Mkdir(w.Temp, 0o700)); err != nil {
		return err
	}
	if err := w.tree.Checkout(ctx, layout.Head); err != nil {
		return err
	}
	return w.tree.Lend(layout.Clone)
}

// caches returns the folders that build tools check against the sources themselves. Others, such
// as Python's bytecode or Maven's classes, can outlive a checkout wrongly.
func (w *Workspace) caches(layout Layout) (keepList, error) {
	files, err := w.pool.repo.Files(layout.Head, layout.Dir)
	if err != nil {
		return keepList{}, err
	}
	caches := keepList{names: []string{".gradle"}}
	if w.pool.kind == ForAgents && w.installed.Command == "" {
		caches.names = append(caches.names, "node_modules", ".venv") // the agent installed them itself
	}
	for _, name := range layout.Keep {
		caches.paths = append(caches.paths, path.Join(layout.Dir, name))
	}
	if files.Exists("Cargo.toml") {
		caches.paths = append(caches.paths, path.Join(layout.Dir, "target"))
	}
	return caches, nil
}

// setExcludes keeps junk and what stays between jobs out of snapshots.
func (w *Workspace) setExcludes(kept keepList) error {
	patterns := slices.Clone(junk)
	for _, file := range kept.paths {
		patterns = append(patterns, git.Literal(file))
	}
	excludes := strings.Join(patterns, "\n") + "\n"
	if excludes == w.excludes {
		return nil
	}
	w.excludes = excludes
	return os.WriteFile(w.tree.Excludes, append([]byte(excludes), w.pool.repo.UserExcludes()...), 0o600)
}
