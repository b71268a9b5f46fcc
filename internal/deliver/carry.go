package deliver

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/git"
	"sluice/internal/record"
)

// carry moves a change's work to a new base, and brings nothing of the old base along.
func (c *conductor) carry(ctx context.Context, change *record.Change, base git.ID) (record.Work, error) {
	repo, work := c.project.Repo, record.Work{Base: base, AttemptBase: base, Head: base}
	if base == change.Base {
		return change.Work, nil
	}
	if change.Head == change.Base {
		return work, nil
	}
	merged, err := repo.Transplant(ctx, change.Base, change.Head, base)
	if err != nil {
		return work, err
	}
	work.Conflicts = slices.Concat(merged.Conflicts, change.Conflicts)
	tree, err := withoutRemovedFiles(repo, merged, change.Base, base)
	if err != nil {
		return work, err
	}
	if change.AttemptBase == change.Base {
		work.Head, err = repo.Commit(ctx, tree, change.CommitMessage(change.Closing()), base)
		return work, err
	}
	// The branch has commits to keep: a person's, a tester's or a plan's. A merge keeps them as they are, but it
	// would also bring back a base that was taken away.
	keepsBase, err := repo.IsAncestor(ctx, change.Base, base)
	if err != nil {
		return work, err
	}
	if keepsBase {
		message := change.ChoreMessage(fmt.Sprintf("Merge %s into %s", change.Target, change.Branch()))
		work.Head, err = repo.Commit(ctx, tree, message, change.Head, base)
		work.AttemptBase = work.Head
		return work, err
	}
	if work.AttemptBase, err = c.replay(ctx, change, base); err != nil {
		return work, err
	}
	work.Head = work.AttemptBase
	if replayed, err := repo.TreeOf(work.AttemptBase); err != nil || replayed == tree {
		return work, err
	}
	work.Head, err = repo.Commit(ctx, tree, change.CommitMessage(change.Closing()), work.AttemptBase)
	return work, err
}

// withoutRemovedFiles settles one kind of conflict for the target: a file that was removed there stays removed,
// although the change edits it. Git would leave it in place, with no marker to show the conflict.
func withoutRemovedFiles(repo *git.Repo, merged git.Merged, oldBase, newBase git.ID) (git.ID, error) {
	if len(merged.Conflicts) == 0 {
		return merged.Tree, nil
	}
	deltas, err := repo.DiffCommits(oldBase, newBase)
	if err != nil {
		return "", err
	}
	removed := map[string]git.Entry{}
	for _, delta := range deltas {
		if !delta.New.Exists() && slices.Contains(merged.Conflicts, delta.Path) {
			removed[delta.Path] = git.Entry{}
		}
	}
	return repo.Edit(merged.Tree, removed)
}

// replay copies the commits that a change keeps onto a new base, as a rebase would. If one conflicts it stops
// there, and the old commits get a branch of their own.
func (c *conductor) replay(ctx context.Context, change *record.Change, onto git.ID) (git.ID, error) {
	repo := c.project.Repo
	commits, err := repo.OnlyIn(ctx, change.AttemptBase, change.Base)
	if err != nil {
		return "", err
	}
	for _, link := range commits {
		if len(link.Parents) != 1 {
			continue
		}
		merged, err := repo.Transplant(ctx, link.Parents[0], link.Commit, onto)
		if err != nil {
			return "", err
		}
		if len(merged.Conflicts) > 0 {
			return onto, c.keepBranch(change, change.Head, "was moved to a new base with some commits squashed")
		}
		if onto, err = repo.Recommit(ctx, link.Commit, merged.Tree, onto); err != nil {
			return "", err
		}
	}
	return onto, nil
}
