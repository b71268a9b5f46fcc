package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/git"
	"sluice/internal/proof"
)

// ErrWorkGone says that a change's branch was deleted and git has pruned its commits.
var ErrWorkGone = errors.New("its branch was deleted and its commits are gone")

// publish moves the branch to the recorded tip, unless a person has moved it elsewhere.
func (s *Store) publish(c *Change) error {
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
func (s *Store) Edited(c *Change) (git.ID, error) {
	if c.Tip != "" {
		if err := s.publish(c); err != nil {
			return "", err
		}
	}
	actual, err := s.repo.Tip(c.Branch())
	if actual == c.Tip {
		return "", err
	}
	return actual, err
}

// Seal is the transition to ready: it commits the proof on top of the judged commit.
func (s *Store) Seal(ctx context.Context, c *Change) error {
	if !slices.Contains(c.Next(), Step{Action: Seal, Task: c.ID}) {
		return ErrNoTransition
	}
	tree, err := s.repo.TreeOf(c.Head)
	if err != nil {
		return err
	}
	for id, hash := range c.ProvedHashes() {
		p := c.Proof()
		if id != c.ID {
			p.ID, p.Hash, p.Tasks = id, hash, nil
		}
		content, err := p.Encode(s.Secrets())
		if err != nil {
			return err
		}
		if tree, err = s.repo.Put(tree, path.Join(s.project, proof.Path(id)), content); err != nil {
			return err
		}
	}
	if c.Tip, err = s.repo.Commit(ctx, tree, c.ProofMessage(), c.Head); err != nil {
		return err
	}
	c.State, c.Reason = Ready, ""
	return nil
}

// Proof gathers the evidence on a change that has passed the merge gate.
func (c *Change) Proof() *proof.Proof {
	p := &proof.Proof{
		Version: proof.Version, ID: c.ID, Title: c.Title, Type: c.Type.String(), Color: c.Color, Hash: c.Hash,
		Base: c.Base, Commit: c.Head, Rules: c.Gate.Passed, Gained: c.Gate.Gained, BuildOnly: c.Gate.BuildOnly,
		Code: c.Gate.Code, Tests: c.Gate.Tests, Commands: c.Gate.Commands, Flaky: c.Gate.Flaky, Sensitive: c.Gate.Sensitive, Exceptions: c.Gate.Exceptions,
		Verdicts: append([]proof.Verdict{}, c.Verdicts...), Waivers: c.Waivers(), Approvals: []proof.Approval{},
	}
	for _, admitted := range c.Admitted {
		p.Waivers = append(p.Waivers, admitted.Waiver())
	}
	if c.Plan != nil {
		p.Plan, p.Tasks = path.Base(c.Plan.Path), c.FinishedTasks()
		if !filepath.IsAbs(c.Plan.Path) {
			p.Plan = c.Plan.Path
		}
	}
	if len(p.Sensitive) > 0 {
		p.Allowed = c.Options.Allow
	}
	if c.Approval != nil {
		p.Approvals = append(p.Approvals, *c.Approval)
	}
	return p
}

// VoidDescendants takes the proof from every open change that was built on a change.
func (s *Store) VoidDescendants(id, why string) error {
	changes, err := s.List()
	if err != nil {
		return err
	}
	for voided := []string{id}; len(voided) > 0; voided = voided[1:] {
		for _, c := range changes {
			if c.Parents[voided[0]] == "" || !c.Open() {
				continue
			}
			c.Parents = nil // visited
			voided = append(voided, c.ID)
			if _, err := s.Update(c.ID, func(c *Change) error {
				c.Void(fmt.Sprintf("it builds on %s, which %s", id, why))
				return nil
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// ProvedHashes returns what Seal writes a proof for, by id: the change, and each requirement that it delivers.
func (c *Change) ProvedHashes() map[string]string {
	hashes := map[string]string{c.ID: c.Hash}
	maps.Copy(hashes, c.Requirements())
	return hashes
}

// TaskRef returns the ref that holds a task's work until it is integrated.
func (c *Change) TaskRef(t *Task) string {
	return "refs/sluice/" + c.Key() + "/" + strings.ReplaceAll(t.ID, ".", "_")
}

func (c *Change) taskHeads() map[string]git.ID {
	heads := map[string]git.ID{}
	for _, t := range c.Tasks {
		if t.Work != nil && !t.Integrated && t.Work.Head != t.Work.Base {
			heads[c.TaskRef(t)] = t.Work.Head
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
				return err
			}
		}
	}
	return nil
}
