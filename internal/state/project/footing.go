package project

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/unwanted"
)

// StandsOn reports whether a merge of a change into these histories would bring no commit but the change's own.
// It would bring others after a person has amended, rebased, squashed or reset away what the change was built on.
func (p *Project) StandsOn(ctx context.Context, c *change.Change, histories ...git.ID) (bool, error) {
	if slices.Contains(histories, c.Base()) {
		return true, nil
	}
	lacking, err := p.Repo.OnlyIn(ctx, c.Base(), histories...)
	if err != nil {
		return false, fmt.Errorf("compare the base of %s with its branch: %w", c.ID, err)
	}
	// The merges that join several parents into a base are Sluice's own.
	return !slices.ContainsFunc(lacking, func(link git.Link) bool {
		return len(link.Parents) < 2 || link.Commit == c.Main
	}), nil
}

// StandsOnTarget is StandsOn for the tip of a change's target, and the parents that have yet to land there.
func (p *Project) StandsOnTarget(ctx context.Context, c *change.Change, tip git.ID) (bool, error) {
	if c.Main == tip && len(c.Parents) == 0 {
		return true, nil
	}
	if held, err := p.Repo.IsAncestor(ctx, c.Main, tip); !held || err != nil {
		return false, err
	}
	view, err := p.At(tip)
	if err != nil {
		return false, err
	}
	histories := []git.ID{tip}
	for id := range c.Parents {
		parent, err := p.Store.Get(id)
		if err != nil {
			return false, err
		}
		if parent == nil || !parent.Open() || view.Merged(parent) {
			continue
		}
		if stands, err := p.StandsOnTarget(ctx, parent, tip); !stands || err != nil {
			return false, err
		}
		histories = append(histories, parent.Tip)
	}
	return p.StandsOn(ctx, c, append(histories, c.Main)...)
}

// Unwanted returns the secrets and stray files in a proved change. Its gate saw none, but Sluice may know of more
// secrets by now.
func (p *Project) Unwanted(ctx context.Context, c *change.Change) (proof.Refusals, error) {
	scan := unwanted.Scan{Repo: p.Repo, Base: c.Base(), Admitted: c.Admitted}
	if !c.Closing().KeepsCommits() {
		return scan.Find(ctx, c.Head())
	}
	return scan.FindInHistory(ctx, c.Head())
}
