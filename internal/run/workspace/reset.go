package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/stack"
)

// Layout is what a job wants to find in its workspace.
type Layout struct {
	git.Clone
	// Dir is the project's folder in the repository.
	Dir string
	// Keep names build caches that may stay between jobs, relative to the project.
	Keep []string
}

// Reset leaves the files of a commit, what the setup command installed and the build caches, and
// nothing else: no job can leave anything for the next to find.
func (w *Workspace) Reset(ctx context.Context, layout Layout) error {
	begun := time.Now()
	caches, err := w.caches(layout)
	if err != nil {
		return err
	}
	if !w.intact() || w.fill(ctx, layout, caches) != nil {
		if err := cmp.Or(ctx.Err(), document.NeedRoom(w.slot)); err != nil {
			return err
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
	return errors.Join(
		w.saveInstallation(),
		removeAll(w.tree.Index),
		removeAll(w.Private("work")),
		os.MkdirAll(w.Root, 0o755),
	)
}

func (w *Workspace) fill(ctx context.Context, layout Layout, caches keepList) error {
	kept := keepList{append(slices.Clone(caches.paths), w.installed.Files...), caches.names}
	if err := w.setExcludes(kept); err != nil {
		return err
	}
	if err := empty(w.Temp); err != nil {
		return err
	}
	if err := w.checkOut(ctx, w.tree, layout.Head, kept); err != nil {
		return err
	}
	return w.tree.MakeGitDir(ctx, layout.Clone)
}

// checkOut fills a folder from a commit, and its submodules from the user's clones of them.
func (w *Workspace) checkOut(ctx context.Context, tree git.Worktree, commit git.ID, kept keepList) error {
	strays, err := tree.Strays(commit)
	if err != nil {
		return err
	}
	for _, stray := range strays {
		if w.fromRoot(tree, stray) == ".git" {
			continue // MakeGitDir sees to it
		}
		if err := kept.removeRest(w.Root, w.fromRoot(tree, stray)); err != nil {
			return err
		}
	}
	if err := tree.Checkout(ctx, commit); err != nil {
		return err
	}
	return w.eachSubmodule(ctx, tree, commit, func(inner git.Worktree, commit git.ID) error {
		if commit == "" {
			return errors.Join(removeAll(inner.Dir), os.Mkdir(inner.Dir, 0o755))
		}
		return w.checkOut(ctx, inner, commit, kept)
	})
}

// caches returns the folders that build tools check against the sources themselves.
func (w *Workspace) caches(layout Layout) (keepList, error) {
	files, err := w.pool.repo.Files(layout.Head, layout.Dir)
	if err != nil {
		return keepList{}, err
	}
	caches := keepList{names: stack.CacheFolders()}
	if w.pool.kind == ForAgents && w.installed.Command == "" {
		caches.names = append(caches.names, stack.InstalledFolders()...) // the agent installed them itself
	}
	for _, name := range slices.Concat(layout.Keep, stack.BuildFolders(files.Exists)) {
		caches.paths = append(caches.paths, path.Join(layout.Dir, name))
	}
	return caches, nil
}

// setExcludes keeps junk and what stays between jobs out of snapshots.
func (w *Workspace) setExcludes(kept keepList) error {
	patterns := []string{".DS_Store", "**/.sluice/job/"}
	for _, name := range stack.JunkFolders() {
		patterns = append(patterns, name+"/")
	}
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
