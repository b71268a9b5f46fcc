package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
)

// ErrWorkGone says that a change's branch was deleted and git has pruned its commits.
var ErrWorkGone = errors.New("its branch was deleted and its commits are gone")

// moveBranch moves the branch to the recorded tip, unless a person has moved it elsewhere.
func (s *Store) moveBranch(c *change.Change) error {
	actual, err := s.repo.Tip(c.Branch())
	if err != nil || actual == c.Tip || actual != "" && actual != c.PreviousTip {
		return err
	}
	if held, err := s.repo.Resolve(string(c.Tip)); err != nil || held == "" {
		return cmp.Or(err, ErrWorkGone)
	}
	if err := s.repo.MoveBranch(context.Background(), c.Branch(), actual, c.Tip); err != nil {
		return fmt.Errorf("move %s: %w", c.Branch(), err)
	}
	return nil
}

// Edited returns the branch's tip if a person has moved it, and "" otherwise. A branch that a
// crash left behind its record, or that was deleted, is put right.
func (s *Store) Edited(c *change.Change) (git.ID, error) {
	if c.Tip != "" {
		if err := s.moveBranch(c); err != nil {
			return "", err
		}
	}
	actual, err := s.repo.Tip(c.Branch())
	if actual == c.Tip {
		return "", err
	}
	return actual, err
}

// VoidDescendants takes the proof from every open change that was built on a change.
func (s *Store) VoidDescendants(id, why string) error {
	changes, err := s.List()
	if err != nil {
		return err
	}
	event := change.Voided{Reason: fmt.Sprintf("it builds on %s, which %s", id, why)}
	voided := map[string]bool{}
	for parents := []string{id}; len(parents) > 0; parents = parents[1:] {
		for _, c := range changes {
			if c.Parents[parents[0]] == "" || !c.Open() || voided[c.ID] {
				continue
			}
			voided[c.ID] = true
			parents = append(parents, c.ID)
			if _, err := s.Apply(c.ID, event); err != nil {
				return err
			}
		}
	}
	return nil
}

// taskHeads returns the work that is on no branch yet, by the ref that is to hold it.
func taskHeads(c *change.Change) map[string]git.ID {
	heads := map[string]git.ID{}
	for _, t := range c.Tasks {
		if !c.IsClosing(t) && t.Phase != change.Done && t.HasCommits() {
			heads[c.TaskRef(t)] = t.Head
		}
	}
	return heads
}

// keepTaskHeads keeps git from pruning work that is on no branch yet.
func (s *Store) keepTaskHeads(before, after map[string]git.ID) error {
	refs := maps.Clone(before)
	maps.Copy(refs, after)
	for ref := range refs {
		if before[ref] != after[ref] {
			if err := s.repo.SetRef(ref, after[ref]); err != nil {
				return fmt.Errorf("keep a task's work under %s: %w", ref, err)
			}
		}
	}
	return nil
}
