package deliver

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/git"
	"sluice/internal/run/preflight"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

// selection is a request resolved against its branch's current commit.
type selection struct {
	Request
	source.Selected
	main git.ID
}

func selectWork(p *project.Project, request Request) (*selection, error) {
	main, err := p.Repo.Tip(request.Branch)
	if err != nil {
		return nil, fmt.Errorf("read the branch %s: %w", request.Branch, err)
	}
	selected, err := source.SelectAt(p, main, request.Selection, request.Options.Overrides)
	if err != nil {
		return nil, err
	}
	request.Options.MaxAttempts = selected.Settings.Attempts()
	request.Options.Replan = selected.Settings.Replans()
	request.Options.Depth = selected.Settings.Review.Depth
	return &selection{request, selected, main}, nil
}

// mayNeedWork reports whether an item could come to a job. For the others, no agent or test command need be in
// working order.
func (s *selection) mayNeedWork(item source.Item) bool {
	if item.Fault != nil || item.Done {
		return false
	}
	c := s.Recorded[item.ID]
	return c == nil || c.Active() || s.Retry || s.forces(item) ||
		c.Hash != item.Objective.Hash || item.DueAgain(s.View, c)
}

func (s *selection) hasWork() bool { return slices.ContainsFunc(s.Items, s.mayNeedWork) }

// forces reports whether an item is to be built again from nothing. Unless it is named, only a requirement is.
func (s *selection) forces(item source.Item) bool {
	return s.Force && (item.Named || len(s.IDs) == 0 && item.Standing != nil)
}

func (s *selection) place() preflight.Place {
	if s.Fleet != nil {
		return preflight.OnFleet
	}
	return preflight.Here
}

func (s *selection) preflight(ctx context.Context, p *project.Project) error {
	return preflight.Check(ctx, p, s.View, s.Settings, s.place())
}
