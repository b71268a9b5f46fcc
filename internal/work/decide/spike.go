package decide

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// chooseVariant makes one variant's decision record the change's whole content.
func chooseVariant(
	ctx context.Context, p *project.Project, tx *record.Tx, holds []change.Hold, by change.Decider,
) error {
	c := tx.Change
	if len(holds) > 1 {
		return change.RefusedError{Why: "name the variant that you choose"}
	}
	repo := p.Repo
	chosen := c.Task(holds[0].Task)
	deltas, err := repo.DiffCommits(chosen.Base, chosen.Head)
	tree, treeErr := repo.TreeOf(c.Head())
	err = cmp.Or(err, treeErr)
	if err != nil {
		return err
	}
	records := map[string]git.Entry{}
	for _, delta := range deltas {
		if delta.New.Regular() && risk.Match([]string{spec.DecisionRecords}, p.FromRepo(delta.Path)) {
			records[delta.Path] = delta.New
		}
	}
	tree, err = repo.Edit(tree, records)
	if err != nil {
		return err
	}
	subject := commitmsg.Of(c).Work(c.Closing())
	message := fmt.Sprintf("%s\n\n%s chose %s (%s)", subject, by.Person, chosen.ID, by.Channel)
	if !c.Conventional { // whose checkers refuse lines as long as a table's
		message += " among these:\n\n" + inbox.Comparison(c)
	}
	head, err := repo.Commit(ctx, tree, message, c.Head())
	if err != nil {
		return err
	}
	return tx.Apply(change.VariantChosen{Head: head})
}
