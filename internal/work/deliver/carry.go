package deliver

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
)

// carry moves a change's work to a new base, and brings nothing of the old base along.
func (s *scheduler) carry(ctx context.Context, c *change.Change, base git.ID) (change.Work, error) {
	repo, old, work := s.project.Repo, c.Closing().Work, change.WorkOn(base)
	if base == old.Base {
		return old, nil
	}
	if !old.HasCommits() {
		return work, nil
	}
	merged, err := repo.Transplant(ctx, old.Base, old.Head, base)
	if err != nil {
		return work, err
	}
	work.Conflicts = slices.Concat(merged.Conflicts, old.Conflicts)
	tree, err := withoutRemovedFiles(repo, merged, old.Base, base)
	if err != nil {
		return work, err
	}
	if !old.KeepsCommits() {
		work.Head, err = repo.Commit(ctx, tree, commitmsg.Of(c).Work(c.Closing()), base)
		return work, err
	}
	// The branch has commits to keep: a person's, a tester's or a plan's. A merge keeps them as they are, but it
	// would also bring back a base that was taken away.
	keepsBase, err := repo.IsAncestor(ctx, old.Base, base)
	if err != nil {
		return work, err
	}
	if keepsBase {
		message := commitmsg.Of(c).Chore(fmt.Sprintf("Merge %s into %s", c.Target, c.Branch()))
		work.Head, err = repo.Commit(ctx, tree, message, old.Head, base)
		work.AttemptBase = work.Head
		return work, err
	}
	if work.AttemptBase, err = s.replay(ctx, c, base); err != nil {
		return work, err
	}
	work.Head = work.AttemptBase
	if replayed, err := repo.TreeOf(work.AttemptBase); err != nil || replayed == tree {
		return work, err
	}
	work.Head, err = repo.Commit(ctx, tree, commitmsg.Of(c).Work(c.Closing()), work.AttemptBase)
	return work, err
}

// withoutRemovedFiles decides one kind of conflict for the target: a file that was removed there stays removed,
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
func (s *scheduler) replay(ctx context.Context, c *change.Change, onto git.ID) (git.ID, error) {
	repo := s.project.Repo
	commits, err := repo.OnlyIn(ctx, c.Closing().AttemptBase, c.Base())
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
			return onto, s.keepBranch(c, c.Head(), "was moved to a new base with some commits squashed")
		}
		if onto, err = repo.Recommit(ctx, link.Commit, merged.Tree, onto); err != nil {
			return "", err
		}
	}
	return onto, nil
}
