package deliver

import (
	"context"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/record"
)

// integrate puts a task's reviewed work on the change's branch as one commit, or on a conflict
// sends it back with the conflict to resolve.
func (c *conductor) integrate(ctx context.Context, change *record.Change, task *record.Task) error {
	if !change.Open() || task == nil || change.RepairBefore(task) {
		return record.ErrNoTransition
	}
	repo, parent := c.project.Repo, change.Head
	merged, err := repo.Transplant(ctx, task.Work.Base, task.Work.Head, change.Head)
	if err != nil {
		return err
	}
	tree, err := withoutRemovedFiles(repo, merged, task.Work.Base, change.Head)
	if err != nil {
		return err
	}
	head, err := repo.Commit(ctx, tree, change.CommitMessage(task), change.Head)
	if err != nil {
		return err
	}
	if len(merged.Conflicts) > 0 {
		task.Work = &record.Work{Base: change.Head, AttemptBase: change.Head, Head: head, Conflicts: merged.Conflicts}
		files := finding.Some(merged.Conflicts, 30)
		task.Seats, task.Uncounted = nil, task.Uncounted+1 // no fault of its builder
		change.SendBack(task, "it conflicts with other tasks in "+files,
			fmt.Sprintf("The work was merged with that of other tasks, and conflicts in: %s\nResolve the conflicts and remove the markers.", files))
		return nil
	}
	change.SetHead(change.Closing(), head)
	change.AttemptBase, task.Integrated = head, true
	task.Work = &record.Work{Base: parent, Head: head, Review: task.Work.Review}
	return nil
}
