package decide

import (
	"context"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/record"
)

// commitDrafts puts an approved proposal's files, and only those, on its target branch.
func commitDrafts(ctx context.Context, p *project.Project, c *record.Change) error {
	repo := p.Repo
	if err := repo.SettleMove(ctx); err != nil {
		return err
	}
	main, err := repo.Tip(c.Target)
	if err != nil {
		return err
	}
	merged, err := repo.Transplant(ctx, c.Base, c.Head, main)
	if err != nil {
		return err
	}
	if len(merged.Conflicts) > 0 {
		return finding.New("conflict", fmt.Sprintf("the drafts conflict with what is now on %s, in %s", c.Target, finding.Some(merged.Conflicts, 5)),
			fmt.Sprintf(`sluice answer %s "Bring it up to date" && sluice run %s`, c.ID, c.ID))
	}
	c.State, c.Reason, c.Merge = record.Landed, "", main
	if before, err := repo.TreeOf(main); err != nil || before == merged.Tree {
		return err // an approval that was cut off has committed them
	}
	message := c.ChoreMessage("Specify: "+c.Title) + "\n\nDrafted by a planner, and approved by " + c.Approval.By + "."
	if c.Merge, err = repo.Commit(ctx, merged.Tree, message, main); err != nil {
		return err
	}
	if err := repo.MoveBranch(ctx, c.Target, main, c.Merge); err != nil {
		return fmt.Errorf("commit the drafts: %w", err)
	}
	return nil
}
