package deliver

import (
	"context"
	"errors"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/record"
)

// adoptEdits takes what a person has put on a change's branch as its head, to be proved afresh. A branch that
// Sluice did not make is taken only if the person has asked for that.
func (c *conductor) adoptEdits(ctx context.Context, change *record.Change, asked bool) (*record.Change, error) {
	store := c.project.Store
	tip, err := store.Edited(change)
	if errors.Is(err, record.ErrWorkGone) {
		return store.Update(change.ID, func(now *record.Change) error {
			options, target := now.Options, now.Target
			now.Begin(now.Origin, now.Order)
			now.Options, now.Target, now.Tip = options, target, ""
			now.AddNote("Started afresh, as " + record.ErrWorkGone.Error())
			return nil
		})
	}
	if tip == "" || err != nil {
		return change, err
	}
	if !asked {
		if err := c.needOwnBranch(ctx, change, tip); err != nil {
			return nil, err
		}
	}
	main, base, err := c.baseOfBranch(ctx, change, tip)
	if err != nil {
		return nil, err
	}
	change, err = store.Update(change.ID, func(now *record.Change) error {
		now.Tip = tip
		return nil
	})
	if err != nil || base == tip && change.Head == "" {
		return change, err
	}
	head, err := withoutProof(ctx, c.project, change, base, tip)
	if err != nil {
		return nil, err
	}
	return store.Update(change.ID, func(now *record.Change) error {
		now.Restart()
		now.SetHead(now.Closing(), head)
		now.Main, now.Base, now.AttemptBase = main, base, head
		now.Closing().Built = head != base || now.Plan != nil
		now.TestsFirst, now.Sealed = false, nil // a person may correct the tester
		now.AddNote(fmt.Sprintf("Took up %s as it was found at %s, to be proved afresh", now.Branch(), tip.Short()))
		return nil
	})
}

// needOwnBranch refuses a branch that somebody else has made under a change's name, if it has commits to lose or land.
func (c *conductor) needOwnBranch(ctx context.Context, change *record.Change, tip git.ID) error {
	repo := c.project.Repo
	reflog, err := repo.Reflog(ctx, change.Branch())
	if err != nil || len(reflog.BySluice) > 0 {
		return err
	}
	// Without a reflog, as after a fetch, the branch is known by the work on it.
	ancestor, descendant := tip, git.ID(git.Heads+change.Target)
	if change.Head != change.Base {
		ancestor, descendant = change.Head, tip
	}
	if own, err := repo.IsAncestor(ctx, ancestor, descendant); own || err != nil {
		return err
	}
	branch := change.Branch()
	return finding.New("foreign_branch",
		fmt.Sprintf("%s needs the branch %s, which holds commits that Sluice did not make", change.ID, branch),
		fmt.Sprintf("rename it with `git branch -m %s NAME`, or have its commits proved and landed with "+
			"`sluice run --adopt-branch %s`", branch, change.ID))
}

// baseOfBranch returns the target's commit, and where the branch's own commits begin. Whatever has been on the
// target, or in the change's base, is not its own, also if it has since been taken out there.
func (c *conductor) baseOfBranch(ctx context.Context, change *record.Change, tip git.ID) (main, base git.ID, err error) {
	repo := c.project.Repo
	if main, err = repo.Tip(change.Target); err != nil {
		return "", "", err
	}
	reflog, err := repo.Reflog(ctx, change.Target)
	if err != nil {
		return "", "", fmt.Errorf("read the history of %s: %w", change.Target, err)
	}
	others := append(reflog.Tips, main) //nolint:gocritic // the reflog is not used again
	if change.Base != "" {
		others = append(others, change.Base)
	}
	base, err = repo.ForkPoint(ctx, tip, others...)
	if err == nil && base == "" {
		message := fmt.Sprintf("the branch %s shares no history with %s", change.Branch(), change.Target)
		err = finding.New("foreign_branch", message, "rename or delete it")
	}
	return main, base, err
}
