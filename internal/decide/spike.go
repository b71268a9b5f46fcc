package decide

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/risk"
)

// chooseVariant makes one variant's decision record the change's whole content.
func chooseVariant(ctx context.Context, p *project.Project, c *record.Change, holds []record.Hold, person string) error {
	if len(holds) > 1 {
		return refusal(c, "approve", "name the variant that you choose")
	}
	repo, chosen := p.Repo, c.Task(holds[0].Task)
	deltas, err := repo.DiffCommits(chosen.Work.Base, chosen.Work.Head)
	tree, treeErr := repo.TreeOf(c.Head)
	if err = cmp.Or(err, treeErr); err != nil {
		return err
	}
	records := map[string]git.Entry{}
	for _, delta := range deltas {
		if delta.New.Regular() && risk.Match([]string{record.DecisionRecords}, p.FromRepo(delta.Path)) {
			records[delta.Path] = delta.New
		}
	}
	if tree, err = repo.Edit(tree, records); err != nil {
		return err
	}
	message := fmt.Sprintf("%s\n\n%s chose %s (%s)", c.CommitMessage(c.Closing()), person, chosen.ID, p.Channel())
	if !c.Conventional { // whose checkers refuse lines as long as a table's
		message += " among these:\n\n" + c.Comparison()
	}
	head, err := repo.Commit(ctx, tree, message, c.Head)
	if err != nil {
		return err
	}
	for _, t := range c.Tasks {
		t.Hold, t.Replan, t.Integrated = nil, nil, t != c.Closing()
	}
	c.SetHead(c.Closing(), head)
	c.AttemptBase = head
	return nil
}
