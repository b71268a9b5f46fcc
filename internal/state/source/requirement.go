package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

var requirementRecipe = change.Recipe{Source: "requirement"}

// requirements has nothing of its own to mark: a landing marks the rows of whatever requirements a change delivers.
type requirements struct{ unmarked }

func isRequirement(c *change.Change) bool { return c.Recipe.Source == requirementRecipe.Source }

func (s *selector) addIfPending(id string) {
	if s.standings[id].Category != spec.Done && s.deliveredBy[id] == "" {
		s.addRequirement(id)
	}
}

// addRequirement adds a requirement, after the pending ones that it depends on.
func (s *selector) addRequirement(id string) {
	if s.has(id) {
		return
	}
	r := s.standings[id]
	done, hash := r.Category == spec.Done, r.Hash()
	objective := change.Objective{
		Title: r.Title, Type: r.Type, Breaking: r.Breaking || s.selection.Breaking, Redone: r.Category == spec.Stale,
		Hash: hash, Delivers: map[string]string{id: hash}, Planned: append(r.CodeFiles(), r.TestFiles()...),
		MinColor: risk.Yellow, Why: "a requirement is at least yellow",
	}
	if len(s.settings.Zones) > 0 && risk.ColorOf(s.settings, objective.Planned) == risk.Red {
		objective.MinColor, objective.Why = risk.Red, risk.WhyColor(s.settings, objective.Planned)
	}
	named := slices.ContainsFunc(s.selection.IDs, func(named string) bool { return strings.EqualFold(named, id) })
	if named || len(s.selection.IDs) == 0 {
		objective.Type = cmp.Or(s.selection.Type, r.Type)
	}
	for _, parent := range r.After {
		if !done && s.standings[parent].Category != spec.Done {
			s.addIfPending(parent)
			objective.After = append(objective.After, cmp.Or(s.deliveredBy[parent], parent))
		}
	}
	s.add(Item{
		ID: id, Objective: objective, Recipe: requirementRecipe,
		Standing: r, Fault: unbuildable(r), Done: done, Checked: true,
	})
}

// unbuildable returns why no agent can deliver a requirement, or nil.
func unbuildable(r *project.Standing) error {
	if r.Category != spec.NeedsFeature {
		return nil
	}
	message := r.ID + " has neither text nor scenarios"
	fix := "describe it in " + spec.TextFile + " or in a feature file, and commit that"
	if files := r.FeatureFiles(); len(files) > 0 && !r.Has.Feature {
		message = r.ID + " lacks its feature file " + finding.Some(files, 3)
		fix = "write and commit the file, or correct the path"
	}
	return finding.New("needs_feature", message, fix).At(r.File, r.Line)
}

func (requirements) Brief(v *project.View, c *change.Change, _ *change.Task) (Brief, error) {
	r := v.Spec().Get(c.ID)
	if r == nil {
		return Brief{}, v.Unknown(c.ID)
	}
	standing, err := v.Standing(r)
	if err != nil {
		return Brief{}, fmt.Errorf("read where %s stands: %w", r.ID, err)
	}
	brief := Brief{Requirement: r, Text: r.Text, Facts: r.Facts(), Gherkin: r.Gherkin()}
	if c.Type.AddsBehaviour() {
		brief.Hint = standing.Category.Hint()
	}
	return brief, nil
}
