package spec

import (
	"fmt"
	"slices"
	"strings"
)

// File returns the feature file that holds the scenario.
func (sc *Scenario) File() string {
	if sc.feature == nil {
		return ""
	}
	return sc.feature.name
}

// Place tells the scenario from all others, also where several requirements share it.
func (sc *Scenario) Place() string { return fmt.Sprintf("%s:%d", sc.File(), sc.first) }

// HasTag reports whether the scenario, its rule or its feature has a tag, which is given without the @.
func (sc *Scenario) HasTag(name string) bool {
	return slices.ContainsFunc(sc.tags, func(t tag) bool { return strings.EqualFold(t.name, name) })
}

// IsManual reports whether a person checks the scenario, so that it is owed no test.
func (sc *Scenario) IsManual() bool { return sc.HasTag("manual") }

// OwnIDs returns the id of each scenario, or "" for one that has none to itself. An id stands in a scenario's tags or
// title, or in the row whose files hold no other scenario.
func (r *Requirement) OwnIDs() []string {
	inRows := r.ScenarioIDs()
	bearers := map[string][]int{}
	var ids []string
	for i, scenario := range r.Scenarios {
		for _, label := range unique(scenario.labels()) {
			if slices.Contains(inRows, label) || strings.HasPrefix(label, "SCN-") {
				ids, bearers[label] = append(ids, label), append(bearers[label], i)
			}
		}
	}
	for _, row := range r.Rows {
		id := strings.Trim(row.ScenarioID, "`")
		if !declared(id) || len(bearers[id]) > 0 {
			continue
		}
		ids = append(ids, id)
		for i, scenario := range r.Scenarios {
			if len(r.Scenarios) == 1 || slices.Contains(row.featureFiles, scenario.File()) {
				bearers[id] = append(bearers[id], i)
			}
		}
	}
	own := make([]string, len(r.Scenarios))
	for _, id := range slices.Backward(ids) {
		if len(bearers[id]) == 1 {
			own[bearers[id][0]] = id
		}
	}
	return own
}
