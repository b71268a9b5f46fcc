package deliver

import (
	"context"
	"fmt"

	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/run/prompt"
	"sluice/internal/state/record"
)

// take runs one step, and records what came of it.
func (s *scheduler) take(ctx context.Context, c *change.Change, step change.Step) error {
	t := c.Task(step.Task)
	var outcome change.Outcome
	var err error
	switch step.Action {
	case change.Build, change.Replan, change.Inspect:
		return s.callAgent(ctx, c, step)
	case change.Sync:
		outcome, err = s.sync(ctx, c)
	case change.Start:
		outcome, err = s.start(c, t)
	case change.Gate:
		outcome, err = s.gate(ctx, c, t)
	case change.Integrate:
		outcome, err = s.integrate(ctx, c, t)
	case change.Prove:
		outcome, err = s.prove(ctx, c)
	}
	if err != nil {
		return err
	}
	_, err = s.record(c, change.StepEnded{Step: step, From: t.Head, Outcome: outcome})
	return err
}

func (s *scheduler) start(c *change.Change, t *change.Task) (change.Outcome, error) {
	subject, err := s.subject(c, t)
	if err != nil {
		return nil, err
	}
	return change.Started{Sticky: subject.Settings.Agent.Sticky}, nil
}

// integrate merges a task's reviewed work with the change's branch, as one commit.
func (s *scheduler) integrate(ctx context.Context, c *change.Change, t *change.Task) (change.Outcome, error) {
	repo := s.project.Repo
	merged, err := repo.Transplant(ctx, t.Base, t.Head, c.Head())
	if err != nil {
		return nil, fmt.Errorf("merge task %s with the others: %w", t.ID, err)
	}
	tree, err := withoutRemovedFiles(repo, merged, t.Base, c.Head())
	if err != nil {
		return nil, fmt.Errorf("merge task %s with the others: %w", t.ID, err)
	}
	commit, err := repo.Commit(ctx, tree, commitmsg.Of(c).Work(t), c.Head())
	if err != nil {
		return nil, fmt.Errorf("commit task %s: %w", t.ID, err)
	}
	return change.Integrated{Onto: c.Head(), Commit: commit, Conflicts: merged.Conflicts}, nil
}

func (s *scheduler) prove(ctx context.Context, c *change.Change) (change.Outcome, error) {
	tip, err := s.project.CommitProof(ctx, c)
	return change.ProofCommitted{Tip: tip}, err
}

// subject reads the specs and settings that a change is built and judged by: those of its base.
func (s *scheduler) subject(c *change.Change, t *change.Task) (prompt.Subject, error) {
	view, err := s.project.At(c.Main)
	if err != nil {
		return prompt.Subject{}, fmt.Errorf("read the base of %s: %w", c.ID, err)
	}
	settings, err := view.Settings()
	if err != nil {
		return prompt.Subject{}, err
	}
	settings = settings.With(c.Options.Overrides).Protecting(c.ProtectedFrom(t))
	return prompt.Subject{View: view, Settings: settings, Change: c, Task: t}, nil
}

// record applies the end of a step that was taken on then, and tells of it. It reports whether the outcome was still
// awaited.
func (s *scheduler) record(then *change.Change, ended change.StepEnded) (awaited bool, err error) {
	store, touched := s.project.Store, ended.Touches(then)
	now, err := store.UpdateTasks(then.ID, touched, func(tx *record.Tx) error {
		awaited = tx.Exists() && tx.Awaits(ended.Step, ended.From)
		if err := tx.Apply(ended); err != nil || ended.Step.Action != change.Inspect {
			return err
		}
		return store.SaveReview(tx.Change)
	})
	if err != nil {
		return false, err
	}
	s.tell(now, touched...)
	return awaited, nil
}

func (s *scheduler) tell(c *change.Change, tasks ...string) {
	show(s.observer, c, tasks...)
	s.notifier.about(c)
}
