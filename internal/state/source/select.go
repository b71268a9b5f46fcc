package source

import (
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/secret"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// Selection is the work that a person names. With none of IDs, Ask, Plan and Goal it is all that is pending.
type Selection struct {
	IDs []string `json:"ids,omitempty"`
	Ask string   `json:"ask,omitempty"`
	// Plan is the absolute path of a plan file or folder, and Goal what a planner is to draft for.
	Plan string `json:"plan,omitempty"`
	Goal string `json:"goal,omitempty"`
	// Spike is a question, and Variants what each builder is to try; an empty one is free to choose.
	Spike    string     `json:"spike,omitempty"`
	Variants []string   `json:"variants,omitempty"`
	MinColor risk.Color `json:"minColor,omitempty"`
	Type     spec.Type  `json:"type,omitempty"`
	Breaking bool       `json:"breaking,omitempty"`
}

// Redacted returns the selection without the secrets that a person may have pasted into its texts.
func (s Selection) Redacted(secrets *secret.Known) Selection {
	for _, text := range []*string{&s.Ask, &s.Goal, &s.Spike} {
		if *text != "" {
			*text = secrets.Redact(*text)
		}
	}
	return s
}

// Selected is a selection resolved against one view of the project.
type Selected struct {
	View     *project.View
	Settings *config.Settings
	// Items holds what was asked for, parents first.
	Items []Item
	// Recorded holds all the project's changes, by id.
	Recorded map[string]*change.Change
}

// SelectAt resolves a selection against a commit.
func SelectAt(p *project.Project, commit git.ID, selection Selection, overrides config.Overrides) (Selected, error) {
	view, err := p.At(commit)
	if err != nil {
		return Selected{}, err
	}
	settings, err := view.Settings()
	if err != nil {
		return Selected{}, err
	}
	changes, err := p.Changes()
	if err != nil {
		return Selected{}, err
	}
	selected := Selected{View: view, Settings: settings.With(overrides), Recorded: map[string]*change.Change{}}
	for _, c := range changes {
		selected.Recorded[c.ID] = c
	}
	selected.Items, err = Select(p, view, selection, selected.Settings, changes)
	return selected, err
}

// Select resolves a selection, parents first. It brings in the pending requirements that named ones depend on. A
// named requirement is returned even if it is done.
func Select(
	p *project.Project, v *project.View, selection Selection, settings *config.Settings, changes []*change.Change,
) ([]Item, error) {
	if p.Repo != nil {
		selection = selection.Redacted(p.Repo.Secrets)
	}
	s := &selector{
		project: p, view: v, selection: selection, settings: settings, changes: changes, at: map[string]int{},
	}
	var err error
	switch {
	case selection.Spike != "":
		s.add(spikeItem(selection))
	case selection.Ask != "":
		s.add(askItem(selection))
	case selection.Goal != "":
		s.add(proposalItem(selection))
	case selection.Plan != "":
		err = s.addPlan()
	default:
		if err := s.addFromProject(); err != nil {
			return nil, err
		}
	}
	for i := range s.items {
		objective := &s.items[i].Objective
		if selection.MinColor.Above(objective.MinColor) {
			objective.MinColor = selection.MinColor
			objective.Why = "--min-color raised it"
		}
	}
	return s.items, err
}

// selector gathers the items of one selection.
type selector struct {
	project   *project.Project
	view      *project.View
	selection Selection
	settings  *config.Settings
	changes   []*change.Change

	items []Item
	// at holds each item's index, by its id.
	at        map[string]int
	standings map[string]*project.Standing
	// deliveredBy names the open change that delivers a requirement as part of its plan.
	deliveredBy map[string]string
}

func (s *selector) has(id string) bool {
	_, added := s.at[id]
	return added
}

func (s *selector) add(item Item) {
	if !s.has(item.ID) {
		s.at[item.ID] = len(s.items)
		s.items = append(s.items, item)
	}
}

// addFromProject adds what the selection names by id, or else all that is pending.
func (s *selector) addFromProject() error {
	standings, faults := s.view.Standings()
	if err := slices.Concat(s.view.Spec().Faults, faults).Err(); err != nil {
		return err
	}
	s.standings = make(map[string]*project.Standing, len(standings))
	s.items = slices.Grow(s.items, len(standings))
	for i, standing := range standings {
		s.standings[standing.ID] = &standings[i]
	}
	for _, id := range s.selection.IDs {
		added, err := s.addNamed(id)
		if err != nil {
			return err
		}
		s.items[s.at[added]].Named = true
	}
	if len(s.selection.IDs) == 0 {
		s.addOpenChanges()
		for _, standing := range standings {
			s.addIfPending(standing.ID)
		}
	}
	return nil
}

// addOpenChanges adds the open changes that only their record knows of.
func (s *selector) addOpenChanges() {
	s.deliveredBy = map[string]string{}
	for _, c := range s.changes {
		if c.Open() && !isRequirement(c) {
			s.add(recordedItem(c))
			for id := range c.Delivers {
				s.deliveredBy[id] = c.ID
			}
		}
	}
}

// addNamed adds a task of the board, a recorded change or a requirement, and returns the id of its item.
func (s *selector) addNamed(id string) (string, error) {
	var recorded *change.Change
	isNamed := func(c *change.Change) bool { return c.ID == id && !isRequirement(c) }
	at := slices.IndexFunc(s.changes, isNamed)
	if at >= 0 {
		recorded = s.changes[at]
	}
	requirement := s.view.Spec().Get(id)
	t := s.namedBoardTask(id, recorded)
	if t != nil && requirement == nil {
		return s.addBoardTask(t, nil)
	}
	switch {
	case recorded != nil:
		s.add(recordedItem(recorded))
		return id, nil
	case requirement != nil:
		s.addRequirement(requirement.ID)
		return requirement.ID, nil
	}
	return "", s.view.Unknown(id)
}
