package proof

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Strength says in one line how strong the evidence is, such as "3 tests gained, 11 of 12 faults caught, 2 of 2
// scenarios".
func (r *Report) Strength() string {
	parts := []string{r.gainSummary(), r.Probe.Summary(), r.scenarioSummary()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func (r *Report) gainSummary() string {
	switch {
	case r.GainedUnnamed:
		return "tests gained"
	case r.Probe.Idle.Count > 0:
		return fmt.Sprintf("%s gained (%d caught nothing)", finding.Count(len(r.Gained), "test"), r.Probe.Idle.Count)
	case len(r.Gained) > 0:
		return finding.Count(len(r.Gained), "test") + " gained"
	case r.OnlyChanges != "":
		return "only " + r.OnlyChanges + " changed"
	}
	return "no test gained"
}

func (r *Report) scenarioSummary() string {
	if len(r.Scenarios) == 0 {
		return ""
	}
	tested := slices.DeleteFunc(slices.Clone(r.Scenarios), func(s Scenario) bool { return len(s.Tests) == 0 })
	return fmt.Sprintf("%d of %s", len(tested), finding.Count(len(r.Scenarios), "scenario"))
}

// ShowsOnlyBuildFailure reports whether all that speaks for the gained tests is that they do not build or load
// without the change.
func (r *Report) ShowsOnlyBuildFailure() bool {
	return r.BuildOnly && !slices.Contains(r.Passed, Caught)
}
