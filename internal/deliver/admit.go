package deliver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/spec"
)

// selection is a request resolved against its branch's current commit.
type selection struct {
	Request
	main     git.ID
	view     *project.View
	settings *config.Settings
	items    []project.Item
	recorded map[string]*record.Change
}

// mayNeedWork reports whether an item could come to a job. For the others, no agent or test
// command need be in working order.
func (s *selection) mayNeedWork(item project.Item) bool {
	if unbuildable(item) != nil || item.Done {
		return false
	}
	c := s.recorded[item.ID]
	return c == nil || c.Active() || s.Retry || s.forces(item) || c.Hash != item.Order.Hash || s.undone(item, c)
}

// undone reports whether a change landed and is due all the same, as after a revert.
func (s *selection) undone(item project.Item, c *record.Change) bool {
	return c.State == record.Landed && c.Origin != record.FromGoal && (item.Standing != nil || item.Plan != nil || !s.view.Files.Exists(proof.Path(c.ID)))
}

func selectWork(p *project.Project, request Request) (*selection, error) {
	s := &selection{Request: request, recorded: map[string]*record.Change{}}
	var err error
	if s.main, err = p.Repo.Tip(request.Branch); err != nil {
		return nil, err
	}
	if s.view, err = p.At(s.main); err != nil {
		return nil, err
	}
	settings, err := s.view.Settings()
	if err != nil {
		return nil, err
	}
	s.settings = settings.With(request.Options.Overrides)
	s.Options.MaxAttempts, s.Options.Replan, s.Options.Depth = s.settings.Attempts(), s.settings.Replans(), s.settings.Review.Depth
	changes, err := p.Changes()
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		s.recorded[change.ID] = change
	}
	s.items, err = p.Select(s.view, request.Selection, s.settings, changes)
	return s, err
}

// unbuildable returns why no agent can deliver a requirement, or nil.
func unbuildable(item project.Item) error {
	r := item.Standing
	if r == nil || r.Category != spec.NeedsFeature {
		return nil
	}
	message, fix := r.ID+" has neither text nor scenarios", "describe it in "+spec.TextFile+" or in a feature file, and commit that"
	if files := r.FeatureFiles(); len(files) > 0 && !r.Has.Feature {
		message, fix = r.ID+" lacks its feature file "+finding.Some(files, 3), "write and commit the file, or correct the path"
	}
	return finding.New("needs_feature", message, fix).At(r.File, r.Line)
}

// admit brings the record of a selected item up to date, and reports whether it has steps to take.
func (c *conductor) admit(ctx context.Context, s *selection, item project.Item) (bool, error) {
	if err := unbuildable(item); err != nil {
		return false, err
	}
	if item.Done {
		return false, nil
	}
	change, err := c.project.Store.Get(item.ID)
	if err != nil {
		return false, err
	}
	if change != nil && change.Target != s.Branch && !s.Retarget && !s.forces(item) && keepsTarget(c.project, change) {
		if change.Active() {
			message := fmt.Sprintf("%s is being built for %s, so this run on %s leaves it", change.ID, change.Target, s.Branch)
			c.observer.Notice(finding.Note("other_branch", message, "sluice run "+change.ID))
		}
		return false, nil
	}
	// What an agent finished before a crash belongs to the record as it was then.
	if change != nil && change.Open() {
		if err := c.collect(change); err != nil {
			return false, err
		}
	}
	change, err = c.project.Store.Update(item.ID, func(change *record.Change) error { return c.refresh(ctx, s, item, change) })
	if err != nil {
		return false, err
	}
	if s.forces(item) {
		if err := c.project.Store.VoidDescendants(item.ID, "starts over"); err != nil {
			return false, err
		}
	}
	if change.Open() && (change.Head != "" || s.AdoptBranch) {
		if change, err = c.adoptEdits(ctx, change, s.AdoptBranch); err != nil {
			return false, err
		}
	}
	c.observer.Progress(progressOf(change))
	return change.Active(), nil
}

// refresh is the transition that holds a change up against what is asked of it now.
func (c *conductor) refresh(ctx context.Context, s *selection, item project.Item, change *record.Change) error {
	retry := s.Retry && (item.Named || len(s.IDs) == 0 && change.Open())
	reworded := change.Hash != item.Order.Hash
	switch {
	case s.forces(item):
		if err := c.startOver(item, change); err != nil {
			return err
		}
	case change.State == "", !change.Open() && (retry || reworded), s.undone(item, change):
		change.Begin(item.Origin, item.Order)
	case !change.Open():
		return record.ErrNoTransition
	case s.view.Merged(change) && !reworded:
		change.State, change.Reason, change.Target = record.Landed, "merged by hand", s.Branch
		return nil
	default:
		if err := c.refreshOpen(ctx, s, item, change, retry); err != nil {
			return err
		}
	}
	if change.Active() {
		change.Options, change.Target = s.Options, s.Branch
		change.Reason = strings.TrimPrefix(change.Reason, interrupted)
	} else if len(change.Holds()) > 0 {
		change.Options.Allow = append(change.Options.Allow, slices.DeleteFunc(slices.Clone(s.Options.Allow), func(glob string) bool {
			return slices.Contains(change.Options.Allow, glob)
		})...)
	}
	return nil
}

func (c *conductor) refreshOpen(ctx context.Context, s *selection, item project.Item, change *record.Change, retry bool) error {
	if change.Reorder(item.Order); change.Head == "" {
		return nil
	}
	if retry && change.State != record.Ready {
		change.Restart()
	}
	for _, id := range slices.Sorted(maps.Keys(change.Parents)) {
		parent, err := c.project.Store.Get(id)
		if err != nil {
			return err
		}
		if parent == nil || parent.Head != change.Parents[id] || parent.State != record.Landed && !parent.Proved() {
			change.Void(fmt.Sprintf("it builds on %s, which changed", id))
		}
	}
	if !change.Resync {
		if err := c.voidIfUprooted(ctx, s, change); err != nil {
			return err
		}
	}
	if change.Active() && !change.Resync {
		moved, err := c.settingsChanged(s, change)
		change.Resync = moved
		return err
	}
	return nil
}

// voidIfUprooted asks for a new base if the old one holds commits that are no longer on the branch.
func (c *conductor) voidIfUprooted(ctx context.Context, s *selection, change *record.Change) error {
	stands, err := c.project.StandsOnTarget(ctx, change, s.main)
	if err == nil && !stands {
		change.Void(s.Branch + " no longer holds the commit that it was built on")
	}
	return err
}

// settingsChanged reports whether the branch has other settings than those that a change is being built with.
func (c *conductor) settingsChanged(s *selection, change *record.Change) (bool, error) {
	deltas, err := c.project.Repo.DiffCommits(change.Main, s.main)
	return slices.ContainsFunc(deltas, func(d git.Delta) bool {
		return slices.Contains(config.Files, c.project.FromRepo(d.Path))
	}), err
}
