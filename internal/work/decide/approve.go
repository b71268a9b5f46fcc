package decide

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// Approve gives a person's yes to what a change waits for. It stands for this head only.
func Approve(ctx context.Context, p *project.Project, id string) (*change.Change, error) {
	return ApproveSeen(ctx, p, id, "")
}

// ApproveSeen is Approve for a person who was shown a head, which the change must still have.
func ApproveSeen(ctx context.Context, p *project.Project, id string, seen git.ID) (*change.Change, error) {
	if NamesOffer(id) {
		return decideOffer(ctx, p, id, "approve")
	}
	apply := func(tx *record.Tx, by change.Decider) error { return approve(ctx, p, tx, by, seen) }
	return decision{verb: "approve", target: id, apply: apply}.record(ctx, p)
}

func approve(ctx context.Context, p *project.Project, tx *record.Tx, by change.Decider, seen git.ID) error {
	holds, err := tx.HoldsMeant(by)
	switch {
	case err != nil:
		return err
	case seen != "" && seen != tx.Head():
		return finding.New("not_seen", tx.ID+" has changed since it was shown to you", "read it again")
	case tx.State == change.Ready:
		return nil
	case len(holds) == 0 || holds[0].Kind == change.Incident:
		return tx.Apply(change.Approved{Decider: by}) // there is no work that could be out of date
	}
	if err := needAsJudged(p, tx.Change); err != nil {
		return err
	}
	if slices.ContainsFunc(holds, func(h change.Hold) bool { return h.Kind == change.Variant }) {
		return chooseVariant(ctx, p, tx, holds, by)
	}
	pruned, err := prunedCommits(p, tx.Change)
	if err != nil {
		return err
	}
	if err := tx.Apply(change.Approved{Decider: by, Pruned: pruned}); err != nil {
		return err
	}
	return finish(ctx, p, tx)
}

// finish takes the last step of a change that needed only the approval, so that no run is needed for it.
func finish(ctx context.Context, p *project.Project, tx *record.Tx) error {
	if tx.Recipe.Ending == change.CommitOnApproval && tx.Approval != nil {
		return commitDrafts(ctx, p, tx)
	}
	prove := change.Step{Action: change.Prove, Task: tx.ID}
	if !tx.Awaits(prove, tx.Head()) {
		return nil
	}
	tip, err := p.CommitProof(ctx, tx.Change)
	if err != nil {
		return err
	}
	return tx.Apply(change.StepEnded{Step: prove, From: tx.Head(), Outcome: change.ProofCommitted{Tip: tip}})
}

// prunedCommits returns the commits with refused work that are gone. Git prunes them after some weeks, and a fleet
// does not send them.
func prunedCommits(p *project.Project, c *change.Change) ([]git.ID, error) {
	var pruned []git.ID
	for _, t := range c.Tasks {
		if t.Uncut == "" {
			continue
		}
		found, err := p.Repo.Resolve(string(t.Uncut))
		if err != nil {
			return nil, fmt.Errorf("look for the refused work of %s: %w", t.ID, err)
		}
		if found == "" {
			pruned = append(pruned, t.Uncut)
		}
	}
	return pruned, nil
}

// needAsJudged refuses an approval that would be void from the start.
func needAsJudged(p *project.Project, c *change.Change) error {
	edited, err := p.Store.Edited(c)
	if err != nil {
		return err
	}
	if edited != "" {
		fix := "`sluice run " + c.ID + "` proves it as it is now"
		return finding.New("branch_edited", c.Branch()+" has changed since it was judged", fix)
	}
	main, err := p.Repo.Tip(c.Target)
	if err != nil || main == "" {
		return err
	}
	view, err := p.At(main)
	if err != nil {
		return fmt.Errorf("read %s: %w", c.Target, err)
	}
	for id, hash := range c.Delivers {
		if r := view.Spec().Get(id); r != nil && r.Hash() != hash {
			const fix = "`sluice run` builds it to the new wording"
			return finding.New("requirement_changed", id+" has changed since this was built", fix)
		}
	}
	return nil
}
