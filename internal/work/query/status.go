package query

import (
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/specops"
)

// LandCommand is the next command while changes are ready.
const LandCommand = "sluice land"

// Status is where the project and its changes stand.
type Status struct {
	SchemaVersion  int                   `json:"schemaVersion"`
	ProjectDir     string                `json:"projectDir"`
	Total          int                   `json:"total"`
	Pending        int                   `json:"pending"`
	ByHand         int                   `json:"byHand"` // how many are done with no proof
	Counts         map[spec.Category]int `json:"counts"`
	OrphanFeatures []string              `json:"orphanFeatures"`
	Packs          []specops.Entry       `json:"packs"`
	NextCommand    string                `json:"nextCommand"`
	Results        []Result              `json:"results"`
}

// ShowStatus returns the status, and what keeps the requirements from being read.
func ShowStatus(p *project.Project) (*Status, finding.List, error) {
	r, err := read(p, config.Overrides{})
	if err != nil {
		return nil, nil, err
	}
	standings, faults := r.view.Standings()
	status := &Status{
		SchemaVersion: schemaVersion, ProjectDir: p.Root, Total: len(standings), Counts: map[spec.Category]int{},
		OrphanFeatures: r.view.Spec().OrphanFeatures(), Results: Results(r.changes),
	}
	packs, err := specops.Installed(r.view.Files)
	status.Packs = append([]specops.Entry{}, packs...)
	toStart, reworded := false, false
	for _, standing := range standings {
		status.Counts[standing.Category]++
		if standing.ByHand {
			status.ByHand++
		}
		if standing.Category != spec.Done {
			status.Pending++
			c := r.byID[standing.ID]
			toStart = toStart || c == nil || c.State == change.Landed
			reworded = reworded || c != nil && c.Hash != standing.Hash()
		}
	}
	some := func(states ...change.State) bool {
		return slices.ContainsFunc(r.changes, func(c *change.Change) bool { return slices.Contains(states, c.State) })
	}
	switch {
	case !r.view.Files.Exists(r.settings.File()) && len(r.changes) == 0:
		status.NextCommand = "sluice init"
	case reworded:
		status.NextCommand = "sluice run"
	case some(change.Ready):
		status.NextCommand = LandCommand
	case some(change.Waiting, change.Parked):
		status.NextCommand = "sluice inbox"
	case toStart || some(change.Draft, change.Building):
		status.NextCommand = "sluice run"
	}
	return status, slices.Concat(r.view.Spec().Faults, faults, finding.From(err)), nil
}
