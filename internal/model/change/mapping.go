package change

import (
	"slices"

	"sluice/internal/model/proof"
)

// mapsAnew reports whether a builder maps a scenario to a test in a way that no gate has judged.
func (c *Change) mapsAnew(handoff Handoff) bool {
	return slices.ContainsFunc(handoff.Covers, func(text string) bool {
		return !slices.ContainsFunc(c.Mappings, func(known proof.Mapping) bool { return known.Text == text })
	})
}

// unreviewedMappings returns the mappings that a person must check, since the change has no reviewer to do so.
func (c *Change) unreviewedMappings() []string {
	if len(c.rounds(c.Closing())) > 0 {
		return nil
	}
	var items []string
	for _, scenario := range proof.Mapped(c.Gate().Scenarios) {
		items = append(items, "no reviewer checked the test of "+scenario.String())
	}
	return items
}
