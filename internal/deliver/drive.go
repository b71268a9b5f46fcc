package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/record"
)

// transition is what a finished step does to the record.
type transition func(*record.Change)

// drive takes one change as far as it goes, with its independent steps side by side. It tells
// building how many of its steps hold a builder or are about to.
func (c *conductor) drive(ctx context.Context, id string, building func(int)) (*record.Change, error) {
	type ended struct {
		step record.Step
		err  error
	}
	running, endings := map[string]record.Action{}, make(chan ended)
	var failure error
	for {
		change, err := c.project.Store.Get(id)
		if failure = cmp.Or(failure, err); failure == nil && change != nil && !c.stopping() && ctx.Err() == nil {
			for _, step := range change.Next() {
				if running[step.Task] == "" && (step.Action != record.Sync || len(running) == 0) {
					running[step.Task] = step.Action
					go func() { endings <- ended{step, c.takeWatched(ctx, change, step)} }()
				}
			}
		}
		builders := 0
		for _, action := range running {
			if action == record.Sync || action == record.Start || action == record.Build {
				builders++
			}
		}
		if halts(failure) {
			c.halt()
		}
		if len(running) == 0 {
			return change, c.rest(id, failure)
		}
		building(builders)
		end := <-endings
		delete(running, end.step.Task)
		failure = cmp.Or(failure, end.err)
	}
}

// rest notes why a change that could go on does not.
func (c *conductor) rest(id string, failure error) error {
	if failure == nil {
		return nil
	}
	reason := "interrupted"
	if !errors.Is(failure, context.Canceled) {
		reason = finding.Line(failure.Error(), 200)
	}
	change, err := c.project.Store.Update(id, func(change *record.Change) error {
		if !change.Active() || change.Reason == reason {
			return record.ErrNoTransition
		}
		change.Reason = reason
		return nil
	})
	if _, blocked := errors.AsType[blockedError](failure); blocked && err == nil {
		c.observer.Progress(progressOf(change))
		return nil
	}
	return failure
}

// take runs one step and records what came of it.
func (c *conductor) take(ctx context.Context, change *record.Change, step record.Step) error {
	task := change.Task(step.Task)
	var apply transition
	var err error
	switch step.Action {
	case record.Sync:
		apply, err = c.sync(ctx, change)
	case record.Start:
		apply = func(now *record.Change) {
			now.Task(task.ID).Work = &record.Work{Base: now.Head, Floor: now.Head, Head: now.Head}
		}
	case record.Build:
		return c.build(ctx, change, task)
	case record.Gate:
		apply, err = c.gate(ctx, change, task)
	case record.Inspect:
		return c.review(ctx, change, task)
	case record.Integrate:
		return c.update(change.ID, func(now *record.Change) error { return c.integrate(ctx, now, now.Task(task.ID)) })
	case record.Seal:
		return c.update(change.ID, func(now *record.Change) error { return c.project.Store.Seal(ctx, now) })
	}
	if err != nil {
		return err
	}
	return c.update(change.ID, func(now *record.Change) error {
		if !stillDue(now, change, step) {
			return record.ErrNoTransition
		}
		apply(now)
		return nil
	})
}

// stillDue reports whether a step's outcome still applies. A person may have rejected the change
// meanwhile, or its parent may have taken its ground away.
func stillDue(now, then *record.Change, step record.Step) bool {
	task := now.Task(step.Task)
	if !now.Open() || task == nil {
		return false
	}
	before, after := then.WorkOf(then.Task(step.Task)), now.WorkOf(task)
	return step.Action == record.Sync || before == nil || after != nil && before.Head == after.Head
}

func (c *conductor) update(id string, apply func(*record.Change) error) error {
	change, err := c.project.Store.Update(id, apply)
	if err == nil {
		c.observer.Progress(progressOf(change))
	}
	return err
}

// announce tells the observer of a step, and returns what tells it that the step got its workspace.
func (c *conductor) announce(change *record.Change, action record.Action) (started func()) {
	progress := progressOf(change)
	progress.Action, progress.Queued = action, true
	if action == record.Build {
		progress.Attempt++
	}
	c.observer.Progress(progress)
	progress.Queued = false
	return func() { c.observer.Progress(progress) }
}

// integrate puts a task's reviewed work on the change's branch as one commit, or on a conflict
// sends it back with the conflict to resolve.
func (c *conductor) integrate(ctx context.Context, change *record.Change, task *record.Task) error {
	if !change.Open() {
		return record.ErrNoTransition
	}
	repo := c.project.Repo
	merged, err := repo.Transplant(ctx, task.Work.Base, task.Work.Head, change.Head)
	if err != nil {
		return err
	}
	head, err := repo.Commit(ctx, merged.Tree, commitMessage(task), change.Head)
	if err != nil {
		return err
	}
	if len(merged.Conflicts) > 0 {
		task.Work = &record.Work{Base: change.Head, Floor: change.Head, Head: head, Conflicts: merged.Conflicts}
		files := finding.Some(merged.Conflicts, 30)
		change.SendBack(task, "it conflicts with other tasks in "+files,
			fmt.Sprintf("The work was merged with that of other tasks, and conflicts in: %s\nResolve the conflicts and remove the markers.", files))
		return nil
	}
	change.SetHead(change.Closing(), head)
	change.Floor, task.Integrated = head, true
	return nil
}
