package query

import (
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// Requirement is where a requirement stands. Its cells are those of its first row.
type Requirement struct {
	Requirement       string        `json:"requirement"`
	Title             string        `json:"title"`
	Status            string        `json:"status"`
	Category          spec.Category `json:"category"`
	Proved            bool          `json:"proved"`
	ByHand            bool          `json:"byHand"` // done on a person's word, with no proof
	ScenarioID        string        `json:"scenarioId"`
	FeatureFile       string        `json:"featureFile"`
	TechnicalArtifact string        `json:"technicalArtifact"`
	TestArtifact      string        `json:"testArtifact"`
	FeatureExists     bool          `json:"featureExists"`
	TechnicalExists   bool          `json:"technicalExists"`
	TestExists        bool          `json:"testExists"`
}

func requirementOf(s project.Standing) Requirement {
	r := Requirement{
		Requirement: s.ID, Title: s.Title, Category: s.Category, Proved: s.Proved, ByHand: s.ByHand,
		FeatureExists: s.Has.Feature, TechnicalExists: s.Has.Code, TestExists: s.Has.Test,
	}
	if len(s.Rows) > 0 {
		row := s.Rows[0]
		r.Status = row.Status
		r.ScenarioID = row.ScenarioID
		r.FeatureFile = row.Feature
		r.TechnicalArtifact = row.Code
		r.TestArtifact = row.Test
	}
	return r
}

// Requirements returns where every requirement stands, and what keeps them from being read.
func Requirements(p *project.Project) ([]Requirement, finding.List) {
	view := p.OnDisk()
	standings, faults := view.Standings()
	all := make([]Requirement, len(standings))
	for i, standing := range standings {
		all[i] = requirementOf(standing)
	}
	return all, slices.Concat(view.Spec().Faults, faults)
}

// Says puts where the requirement stands in a word or three.
func (r Requirement) Says() string {
	switch {
	case r.Proved:
		return "proved"
	case r.ByHand:
		return "marked by hand"
	case r.Category == spec.Done:
		return "deprecated"
	case r.Category == spec.Stale:
		return "stale"
	case r.Category == spec.NeedsFeature:
		return "needs scenarios"
	}
	return "pending"
}
