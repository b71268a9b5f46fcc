package deliver

import (
	"context"
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

// begin makes a fresh change of an item. If an earlier one of that name has ended, nothing on its branch comes back.
func (s *scheduler) begin(selected *selection, item source.Item, tx *record.Tx) error {
	if !tx.Exists() || tx.Tip == "" || selected.AdoptBranch {
		return tx.Apply(item.Begun())
	}
	tip, err := s.project.Repo.Tip(tx.Branch())
	if err != nil {
		return fmt.Errorf("read the branch of %s: %w", tx.ID, err)
	}
	if tip == "" || tip == tx.Tip {
		return tx.Apply(item.Begun())
	}
	return s.startOver(item, tx)
}

// startOver begins a change anew. What its branch held is first given a branch of its own, since the new work may
// turn out worse.
func (s *scheduler) startOver(item source.Item, tx *record.Tx) error {
	tip, err := s.project.Repo.Tip(tx.Branch())
	if err == nil && tip != "" {
		err = s.keepBranch(tx.Change, tip, "starts over")
	}
	if err != nil {
		return err
	}
	return tx.Apply(item.Begun(), change.BranchFound{Tip: tip})
}

// keepBranch gives commits that are about to leave a change's branch a branch of their own.
func (s *scheduler) keepBranch(c *change.Change, tip git.ID, why string) error {
	kept := fmt.Sprintf("kept/%s-%s", strings.TrimPrefix(c.Branch(), change.BranchPrefix), tip.Short())
	if existing, err := s.project.Repo.Tip(kept); err != nil || existing == "" {
		if err := s.project.Repo.Swap(git.Heads+kept, "", tip); err != nil {
			return fmt.Errorf("keep the earlier work of %s: %w", c.ID, err)
		}
	}
	s.observer.Notice(finding.Note("branch_kept",
		fmt.Sprintf("%s %s, and its earlier work is on the branch %s", c.ID, why, kept),
		fmt.Sprintf("to go back to it: git branch -f %s %s && sluice run %s", c.Branch(), kept, c.ID)))
	return nil
}

// showVariant puts a spike's variant on its branch. What a person has put there is kept.
func (s *scheduler) showVariant(ctx context.Context, c *change.Change, task *change.Task) error {
	repo, branch := s.project.Repo, c.VariantBranch(task)
	tip, err := repo.Tip(branch)
	if err != nil || tip == task.Head {
		return err
	}
	if tip != "" {
		reflog, err := repo.Reflog(ctx, branch)
		if err == nil && !reflog.BySluice[tip] {
			err = s.keepBranch(c, tip, "needs the branch "+branch)
		}
		if err != nil {
			return err
		}
	}
	return repo.MoveBranch(ctx, branch, tip, task.Head)
}
