package decide

import (
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// commitDrafts puts an approved proposal's files, and only those, on its target branch.
func commitDrafts(ctx context.Context, p *project.Project, tx *record.Tx) error {
	repo := p.Repo
	c := tx.Change
	if err := repo.RecoverMove(ctx); err != nil {
		return err
	}
	main, err := repo.Tip(c.Target)
	if err != nil {
		return err
	}
	merged, err := repo.Transplant(ctx, c.Base(), c.Head(), main)
	if err != nil {
		return err
	}
	if len(merged.Conflicts) > 0 {
		message := fmt.Sprintf("the drafts conflict with what is now on %s, in %s",
			c.Target, finding.Some(merged.Conflicts, 5))
		fix := fmt.Sprintf(`sluice answer %s "Bring it up to date" && sluice run %[1]s`, c.ID)
		return finding.New("conflict", message, fix)
	}
	before, err := repo.TreeOf(main)
	if err != nil {
		return fmt.Errorf("read %s: %w", c.Target, err)
	}
	if before == merged.Tree {
		return tx.Apply(change.Merged{Into: c.Target, Commit: main}) // an approval that was cut off has committed them
	}
	subject := commitmsg.Of(c).Chore("Specify: " + c.Title)
	message := subject + "\n\nDrafted by a planner, and approved by " + c.Approval.By + "."
	commit, err := repo.Commit(ctx, merged.Tree, message, main)
	if err == nil {
		err = repo.MoveBranch(ctx, c.Target, main, commit)
	}
	if err != nil {
		return fmt.Errorf("commit the drafts: %w", err)
	}
	return tx.Apply(change.Merged{Into: c.Target, Commit: commit})
}
