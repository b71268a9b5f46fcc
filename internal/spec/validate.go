package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/finding"
)

var statuses = []string{
	"Draft", "Needs Clarification", "Domain Reviewed", "Architecture Reviewed", "Ready for Dev", "Approved",
	"In Dev", "In Review", "Implemented", "Verified", "Released", "Deprecated",
}

// Validate returns everything that is wrong with the requirements, by file and line. strictTDD
// also asks that work beyond Draft names its test and scenario.
func (s *Spec) Validate(strictTDD bool) finding.List {
	found := slices.Clone(s.Faults)
	add := func(code, message, fix, file string, line int) {
		found = append(found, finding.New(code, message, fix).At(file, line))
	}
	// An unreadable matrix is one fault, not one for each file that it should have named.
	if s.Matrix != nil || !s.source.Exists(MatrixFile) {
		for _, file := range s.OrphanFeatures() {
			fix := "add a row that names it to " + MatrixFile
			if s.Matrix == nil {
				fix = "tag it with the id of a requirement in " + TextFile + ", such as @REQ-001"
			}
			add("feature_not_in_matrix", "no requirement uses this feature file", fix, file, 1)
		}
	}
	if s.Matrix != nil {
		s.validateRows(strictTDD, add)
		if !s.source.Exists(TextFile) {
			add("missing_required_file", "the project has a matrix but no "+TextFile, "create it, with a section such as \"## REQ-001 — Title\" for each requirement", TextFile, 0)
		}
		found = append(found, s.Unlisted(strictTDD)...)
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return found
}

func (s *Spec) validateRows(strictTDD bool, add func(code, message, fix, file string, line int)) {
	known := map[string]bool{"": true}
	for _, status := range statuses {
		known[fold(status)] = true
	}
	firstUse := map[string]int{}
	for _, row := range s.Matrix.Rows {
		fault := func(code, message, fix string) { add(code, message, fix, MatrixFile, row.Line) }
		if id := row.ScenarioID; declared(id) && !s.Matrix.Legacy {
			if line := firstUse[id]; line > 0 {
				fault("duplicate_scenario_id", fmt.Sprintf("the scenario id %s is also on line %d", id, line), "give one of the rows another id")
			} else {
				firstUse[id] = row.Line
			}
		}
		status := fold(row.Status)
		if !known[status] {
			fix := "use one of " + strings.Join(statuses, ", ")
			if closest := finding.Closest(row.Status, statuses); closest != "" {
				fix = fmt.Sprintf("did you mean %q?", closest)
			}
			fault("invalid_status", fmt.Sprintf("%q is not a status", row.Status), fix)
		}
		if status == "deprecated" {
			continue
		}
		for _, file := range row.FeatureFiles() {
			if s.features[file] == nil && !s.source.Exists(file) {
				fault("feature_missing", file+" does not exist", "write the feature file, or correct the path")
			}
		}
		if !strictTDD || status == "draft" || status == "" {
			continue
		}
		if toBeDecided(row.Test) || s.Matrix.Legacy && toBeDecided(row.Code) {
			fault("strict_tdd_1", fmt.Sprintf("the row is %s, and its test is still TBD", row.Status), "name the test, or set the status to Draft")
		}
		if row.ScenarioID == "" && !s.Matrix.Legacy {
			fault("strict_tdd_2", fmt.Sprintf("the row is %s and has no scenario id", row.Status), "give it one, or set the status to Draft")
		}
	}
}

// Unlisted reports the requirements in spec.md that have no row and so would never be built: as
// warnings, or with strict as errors that also cover a mere mention.
func (s *Spec) Unlisted(strict bool) finding.List {
	var found finding.List
	if s.Matrix == nil || s.Matrix.Legacy {
		return nil
	}
	seen := map[string]bool{}
	for _, m := range s.text.mentioned {
		if _, defined := s.text.defined[m.id]; s.byID[m.id] != nil || seen[m.id] || !defined && !strict {
			continue
		}
		seen[m.id] = true
		fault := finding.Warn("strict_tdd_3", m.id+" has no row in the matrix, so it will not be built", "add its row to "+MatrixFile)
		if strict {
			fault.Severity = finding.Error
		}
		found = append(found, fault.At(TextFile, m.line))
	}
	return found
}

// OrphanFeatures returns the readable feature files that no row names and no tag links.
func (s *Spec) OrphanFeatures() []string {
	used := map[string]bool{}
	if s.Matrix != nil {
		for _, row := range s.Matrix.Rows {
			for _, file := range row.FeatureFiles() {
				used[file] = true
			}
		}
	} else if len(s.Requirements) == 0 {
		return []string{} // a Cucumber project that keeps no requirements
	}
	for _, r := range s.Requirements {
		for _, scenario := range r.Scenarios {
			used[scenario.feature.name] = true
		}
	}
	orphans := []string{}
	for name, f := range s.features {
		if !used[name] && f.fault == nil {
			orphans = append(orphans, name)
		}
	}
	slices.Sort(orphans)
	return orphans
}

// FeatureCount returns how many feature files were read.
func (s *Spec) FeatureCount() int { return len(s.features) }

// Reads reports whether a change to a path can change what Load or Validate find.
func Reads(file string) bool {
	return file == TextFile || strings.HasPrefix(file, "docs/specs/") || strings.HasSuffix(file, ".feature")
}
