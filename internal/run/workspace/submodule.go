package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
)

// eachSubmodule visits the submodules of a checked-out commit. One that the user has not checked
// out, or whose commit they lack, comes without a commit and stays empty, as in their checkout.
func (w *Workspace) eachSubmodule(
	ctx context.Context, tree git.Worktree, commit git.ID, visit func(git.Worktree, git.ID) error,
) error {
	modules, err := tree.Repo.Submodules(ctx, commit)
	for _, module := range modules {
		inner := git.Worktree{Repo: module.Repo, Dir: filepath.Join(tree.Dir, module.Path), Excludes: tree.Excludes}
		inner.Index = w.Private(fmt.Sprintf("index-%x", sha256.Sum256([]byte(inner.Dir)))[:22])
		if !isFolder(inner.Dir) || sandbox.Real(inner.Dir) != inner.Dir {
			continue // a job removed it, or put a link on the way to it
		}
		var present git.ID
		if module.Repo != nil {
			present, _ = module.Repo.Resolve(string(module.Commit)) // unreadable is absent
		}
		if err := visit(inner, present); err != nil {
			return err
		}
	}
	return err
}

// editedInSubmodules returns the changed files that belong to other repositories. It also removes
// any git directory there, which git would otherwise run in.
func (w *Workspace) editedInSubmodules(
	ctx context.Context, tree git.Worktree, commit git.ID,
) (edited []string, err error) {
	err = w.eachSubmodule(ctx, tree, commit, func(inner git.Worktree, commit git.ID) error {
		if err := removeAll(filepath.Join(inner.Dir, ".git")); err != nil || commit == "" {
			return err
		}
		deeper, err := w.editedInSubmodules(ctx, inner, commit)
		if err != nil {
			return err
		}
		files, err := inner.Edited(ctx)
		for _, file := range files {
			deeper = append(deeper, w.fromRoot(inner, file))
		}
		edited = append(edited, deeper...)
		return err
	})
	return edited, err
}

// fromRoot turns a path in the workspace or one of its submodules into one from the root.
func (w *Workspace) fromRoot(tree git.Worktree, file string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(tree.Dir, w.Root))+"/"+file, "/")
}
