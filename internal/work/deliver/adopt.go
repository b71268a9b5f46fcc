package deliver

import (
	"context"
	"errors"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/record"
)

// adoptEdits takes what a person has put on a change's branch as its head, to be proved afresh. A branch that
// Sluice did not make is taken only if the person has asked for that.
func (s *scheduler) adoptEdits(ctx context.Context, c *change.Change, asked bool) (*change.Change, error) {
	store := s.project.Store
	tip, err := store.Edited(c)
	if errors.Is(err, record.ErrWorkGone) {
		return store.Apply(c.ID, change.WorkLost{Why: err.Error()})
	}
	if tip == "" || err != nil {
		return c, err
	}
	if !asked {
		if err := s.needOwnBranch(ctx, c, tip); err != nil {
			return nil, err
		}
	}
	main, base, err := s.baseOfBranch(ctx, c, tip)
	if err != nil {
		return nil, err
	}
	c, err = store.Apply(c.ID, change.BranchFound{Tip: tip})
	if err != nil || base == tip && c.Head() == "" {
		return c, err
	}
	head, err := s.project.WithoutProof(ctx, c, base, tip)
	if err != nil {
		return nil, err
	}
	return store.Apply(c.ID, change.Adopted{Found: tip, Head: head, Main: main, Base: base})
}

// needOwnBranch refuses a branch that somebody else has made under a change's name, if it has commits to lose or land.
func (s *scheduler) needOwnBranch(ctx context.Context, c *change.Change, tip git.ID) error {
	repo := s.project.Repo
	reflog, err := repo.Reflog(ctx, c.Branch())
	if err != nil || len(reflog.BySluice) > 0 {
		return err
	}
	// Without a reflog, as after a fetch, the branch is known by the work on it.
	ancestor, descendant := tip, git.ID(git.Heads+c.Target)
	if c.HasWork() {
		ancestor, descendant = c.Head(), tip
	}
	if own, err := repo.IsAncestor(ctx, ancestor, descendant); own || err != nil {
		return err
	}
	branch := c.Branch()
	return finding.New("foreign_branch",
		fmt.Sprintf("%s needs the branch %s, which holds commits that Sluice did not make", c.ID, branch),
		fmt.Sprintf("rename it with `git branch -m %s NAME`, or have its commits proved and landed with "+
			"`sluice run --adopt-branch %s`", branch, c.ID))
}

// baseOfBranch returns the target's commit, and where the branch's own commits begin. Whatever has been on the
// target, or in the change's base, is not its own, also if it has since been taken out there.
func (s *scheduler) baseOfBranch(ctx context.Context, c *change.Change, tip git.ID) (main, base git.ID, err error) {
	repo := s.project.Repo
	if main, err = repo.Tip(c.Target); err != nil {
		return "", "", err
	}
	reflog, err := repo.Reflog(ctx, c.Target)
	if err != nil {
		return "", "", fmt.Errorf("read the history of %s: %w", c.Target, err)
	}
	others := append(reflog.Tips, main) //nolint:gocritic // the reflog is not used again
	if c.Base() != "" {
		others = append(others, c.Base())
	}
	base, err = repo.ForkPoint(ctx, tip, others...)
	if err == nil && base == "" {
		message := fmt.Sprintf("the branch %s shares no history with %s", c.Branch(), c.Target)
		err = finding.New("foreign_branch", message, "rename or delete it")
	}
	return main, base, err
}
