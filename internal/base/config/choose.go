package config

import (
	"cmp"
	"maps"
	"slices"
)

// Escalated returns the builder after some failures: one tier up for each, as far as there are
// tiers. A model that the settings name is left only for a tier that they name too.
func (s *Settings) Escalated(builder Agent, failures int) Agent {
	tiers := []Tier{Fast, Standard, Capable}
	for range failures {
		next := tiers[min(slices.Index(tiers, builder.Tier)+1, len(tiers)-1)]
		ofTier := s.Tiers.byName()[next]
		usual := []string{"", defaultModels(builder.Use)[builder.Tier], s.Tiers.byName()[builder.Tier].Model}
		pinned := !slices.Contains(usual, builder.Model)
		if next == builder.Tier || ofTier == (Agent{}) && pinned {
			break
		}
		above := builder.over(ofTier)
		above.Tier, above.Model = next, cmp.Or(ofTier.Model, defaultModels(above.Use)[next], above.Model)
		builder = above
	}
	return builder
}

// ReviewerOf returns who reviews a builder's work. Unless the settings name the reviewer's agent,
// it is one of another model family wherever they set one up.
func (s *Settings) ReviewerOf(builder Agent, color string) Agent {
	reviewer, own := s.AgentFor("reviewer", color), s.Agent.Reviewer
	forColor := own.byColor()[color]
	named := own.Use+own.Command+own.Model+forColor.Use+forColor.Command+forColor.Model != ""
	if named || reviewer.family() != builder.family() {
		return reviewer
	}
	tables := s.AgentTables()
	for _, key := range append([]string{"agent.second"}, slices.Sorted(maps.Keys(tables))...) {
		other := Agent{Tier: reviewer.Tier}.over(tables[key])
		if other.Model == "" || s.isFast(other) {
			other.Model = defaultModels(other.Use)[other.Tier]
		}
		if (other.Command != "" || other.Use != "" && other.Model != "") && other.family() != builder.family() {
			return other
		}
	}
	return reviewer
}
