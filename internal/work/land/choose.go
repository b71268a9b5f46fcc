package land

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// groupByTarget returns the changes to land on each branch, and what keeps others from any branch.
func groupByTarget(
	ctx context.Context, p *project.Project, request Request,
) (map[string][]*change.Change, finding.List, error) {
	if request.Branch != "" {
		if _, err := p.Target(ctx, request.Branch); err != nil {
			return nil, nil, err
		}
	}
	changes, err := choose(p, request.IDs)
	if err != nil {
		return nil, nil, err
	}
	groups, found := map[string][]*change.Change{}, finding.List{}
	for _, c := range changes {
		tip, err := p.Repo.Tip(c.Target)
		switch {
		case err != nil:
			return nil, nil, err
		case request.Branch == "" && tip == "":
			message := fmt.Sprintf("%s did not land: it was built for %s, and there is no such branch now",
				c.ID, c.Target)
			found = append(found, finding.New("no_branch", message, "sluice land --base-branch BRANCH "+c.ID))
		case request.Branch != "" && request.Branch != c.Target && len(request.IDs) == 0 && tip != "":
			message := fmt.Sprintf("%s stays ready, as it was built for %s", c.ID, c.Target)
			fix := fmt.Sprintf("to land it on %s all the same: sluice land --base-branch %[1]s %s",
				request.Branch, c.ID)
			found = append(found, finding.Warn("other_branch", message, fix))
		default:
			branch := cmp.Or(request.Branch, c.Target)
			groups[branch] = append(groups[branch], c)
		}
	}
	return groups, found, nil
}

// choose returns the changes to land, parents first.
func choose(p *project.Project, ids []string) ([]*change.Change, error) {
	var chosen []*change.Change
	if len(ids) == 0 {
		all, err := p.Store.List()
		if err != nil {
			return nil, err
		}
		chosen = slices.DeleteFunc(all, func(c *change.Change) bool { return c.State != change.Ready })
	}
	for _, id := range ids {
		c, err := p.Store.Find(id)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, c)
	}
	left := map[string]*change.Change{}
	for _, c := range chosen {
		left[c.ID] = c
	}
	var ordered []*change.Change
	var place func(id string)
	place = func(id string) {
		if c := left[id]; c != nil {
			delete(left, id)
			for _, parent := range c.After {
				place(parent)
			}
			ordered = append(ordered, c)
		}
	}
	for _, c := range chosen {
		place(c.ID)
	}
	return ordered, nil
}
