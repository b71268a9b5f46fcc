package deliver

import (
	"context"
	"fmt"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/record"
)

// forces reports whether an item is to be built again from nothing.
func (s *selection) forces(item project.Item) bool {
	return s.Force && (item.Named || len(s.IDs) == 0 && item.Origin == record.FromRequirement)
}

// startOver begins a change anew. What its branch held is first given a branch of its own, since
// the new work may turn out worse.
func (c *conductor) startOver(item project.Item, change *record.Change) error {
	tip, err := c.project.Repo.Tip(change.Branch())
	if err == nil && tip != "" {
		err = c.keepBranch(change, tip, "starts over")
	}
	if err != nil {
		return err
	}
	change.Begin(item.Origin, item.Order)
	change.Tip = tip
	return nil
}

// keepBranch gives commits that are about to leave a change's branch a branch of their own.
func (c *conductor) keepBranch(change *record.Change, tip git.ID, why string) error {
	kept := fmt.Sprintf("kept/%s-%s", strings.TrimPrefix(change.Branch(), record.BranchPrefix), tip.Short())
	if existing, err := c.project.Repo.Tip(kept); err != nil || existing == "" {
		if err := c.project.Repo.Swap(git.Heads+kept, "", tip); err != nil {
			return fmt.Errorf("keep the earlier work of %s: %w", change.ID, err)
		}
	}
	c.observer.Notice(finding.Note("branch_kept",
		fmt.Sprintf("%s %s, and its earlier work is on the branch %s", change.ID, why, kept),
		fmt.Sprintf("to go back to it: git branch -f %s %s && sluice run %s", change.Branch(), kept, change.ID)))
	return nil
}

// showVariant puts a spike's variant on its branch. What a person has put there is kept.
func (c *conductor) showVariant(ctx context.Context, change *record.Change, task *record.Task) error {
	repo, branch := c.project.Repo, change.VariantBranch(task)
	tip, err := repo.Tip(branch)
	if err != nil || tip == task.Work.Head {
		return err
	}
	if tip != "" {
		reflog, err := repo.Reflog(ctx, branch)
		if err == nil && !reflog.BySluice[tip] {
			err = c.keepBranch(change, tip, "needs the branch "+branch)
		}
		if err != nil {
			return err
		}
	}
	return repo.MoveBranch(ctx, branch, tip, task.Work.Head)
}
