package deliver

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

// admit brings the record of a selected item up to date, and returns its change if that has steps to take.
func (s *scheduler) admit(ctx context.Context, selected *selection, item source.Item) (*change.Change, error) {
	if item.Fault != nil || item.Done {
		return nil, item.Fault
	}
	store := s.project.Store
	c, err := store.Get(item.ID)
	if err != nil {
		return nil, err
	}
	if c != nil && s.leavesToOtherBranch(selected, item, c) {
		return nil, nil
	}
	// What an agent finished before a crash belongs to the record as it was then.
	if c != nil && c.Open() {
		if err := s.collectFinishedCalls(c); err != nil {
			return nil, err
		}
	}
	c, err = store.Update(item.ID, func(tx *record.Tx) error { return s.refresh(ctx, selected, item, tx) })
	if err != nil {
		return nil, err
	}
	if selected.forces(item) {
		if err := store.VoidDescendants(item.ID, "starts over"); err != nil {
			return nil, err
		}
	}
	if c.Open() && (c.Head() != "" || selected.AdoptBranch) {
		if c, err = s.adoptEdits(ctx, c, selected.AdoptBranch); err != nil {
			return nil, err
		}
	}
	s.observer.Progress(progressOf(c))
	if !c.Active() {
		return nil, nil
	}
	return c, nil
}

// leavesToOtherBranch reports whether a change is under way for another branch than the run's, and says so.
func (s *scheduler) leavesToOtherBranch(selected *selection, item source.Item, c *change.Change) bool {
	if c.Target == selected.Branch || selected.Retarget || selected.forces(item) || !keepsTarget(s.project, c) {
		return false
	}
	if c.Active() {
		message := fmt.Sprintf("%s is being built for %s, so this run on %s leaves it", c.ID, c.Target, selected.Branch)
		s.observer.Notice(finding.Note("other_branch", message, "sluice run "+c.ID))
	}
	return true
}

// refresh holds a change up against what is asked of it now.
func (s *scheduler) refresh(ctx context.Context, selected *selection, item source.Item, tx *record.Tx) error {
	retry := selected.Retry && (item.Named || len(selected.IDs) == 0 && tx.Open())
	reworded := tx.Hash != item.Objective.Hash
	var err error
	switch {
	case selected.forces(item):
		err = s.startOver(item, tx)
	case !tx.Exists(), !tx.Open() && (retry || reworded), item.DueAgain(selected.View, tx.Change):
		err = s.begin(selected, item, tx)
	case !tx.Open():
		return nil
	case selected.View.Merged(tx.Change) && !reworded:
		return tx.Apply(change.Merged{Into: selected.Branch, ByHand: true})
	default:
		err = tx.Apply(change.Revised{Objective: item.Objective})
		if err == nil && tx.Head() != "" {
			err = s.refreshBase(ctx, selected, tx, retry)
		}
	}
	if err != nil {
		return err
	}
	return tx.Apply(change.TakenUp{Options: selected.Options, Target: selected.Branch})
}

// refreshBase has a change take a new base if its own is out of date.
func (s *scheduler) refreshBase(ctx context.Context, selected *selection, tx *record.Tx, retry bool) error {
	var events []change.Event
	if retry {
		events = append(events, change.Retried{})
	}
	for _, id := range slices.Sorted(maps.Keys(tx.Parents)) {
		parent, err := s.project.Store.Get(id)
		if err != nil {
			return err
		}
		if parent == nil || parent.Head() != tx.Parents[id] || parent.State != change.Landed && !parent.Proved() {
			events = append(events, change.Voided{Reason: fmt.Sprintf("it builds on %s, which changed", id)})
		}
	}
	if err := tx.Apply(events...); err != nil || tx.Resync {
		return err
	}
	stands, err := s.project.StandsOnTarget(ctx, tx.Change, selected.main)
	switch {
	case err != nil:
		return err
	case !stands:
		return tx.Apply(change.Voided{Reason: selected.Branch + " no longer holds the commit that it was built on"})
	case !tx.Active():
		return nil
	}
	deltas, err := s.project.Repo.DiffCommits(tx.Main, selected.main)
	if err != nil {
		return fmt.Errorf("compare %s with the base of %s: %w", selected.Branch, tx.ID, err)
	}
	isSettings := func(d git.Delta) bool { return slices.Contains(config.Files, s.project.FromRepo(d.Path)) }
	if slices.ContainsFunc(deltas, isSettings) {
		return tx.Apply(change.SettingsChanged{})
	}
	return nil
}
