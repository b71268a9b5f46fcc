package spec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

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
			fix := "`sluice validate --fix` adds a row for it; if it was renamed, " +
				"name it with `sluice req link ID --feature FILE`"
			if s.Matrix == nil {
				fix = "tag it with the id of a requirement in " + TextFile + ", such as @REQ-001"
			}
			add("feature_not_in_matrix", "no requirement uses this feature file", fix, file, 1)
		}
	}
	if s.Matrix != nil {
		s.validateRows(strictTDD, add)
		found = append(found, s.checkLayout()...)
		found = append(found, s.Unlisted(strictTDD)...)
	}
	return slices.Concat(found, s.checkDocuments(), s.strayTags()).Sorted()
}

// strayTags reports the tags that look like a requirement's id and are none, and so link nothing.
func (s *Spec) strayTags() finding.List {
	if len(s.Requirements) == 0 || len(s.Faults) > 0 {
		return nil
	}
	var found finding.List
	for name, f := range s.features {
		seen := map[tag]bool{} // a feature's tag is each scenario's
		for _, scenario := range f.scenarios {
			for _, t := range scenario.tags {
				if id, ok := ParseID(t.name); ok && s.byID[id] == nil && !s.Defines(id) && !seen[t] {
					seen[t] = true
					found = append(found, finding.Warn("unknown_requirement_tag",
						"the tag @"+t.name+" names no requirement",
						"correct the id, or remove the tag").At(name, t.line))
				}
			}
		}
	}
	return found
}

func (s *Spec) validateRows(strictTDD bool, add func(code, message, fix, file string, line int)) {
	firstUse := map[string]int{}
	for _, row := range s.Matrix.Rows {
		fault := func(code, message, fix string) { add(code, message, fix, MatrixFile, row.Line) }
		if id := row.ScenarioID; declared(id) && !s.Matrix.Legacy {
			if line := firstUse[id]; line > 0 {
				fault("duplicate_scenario_id", fmt.Sprintf("the scenario id %s is also on line %d", id, line),
					"give one of the rows another id")
			} else {
				firstUse[id] = row.Line
			}
		}
		status := fold(row.Status)
		if _, err := ParseStatus(row.Status); err != nil && status != "" {
			wrong := finding.From(err)[0]
			fault(wrong.Code, wrong.Message, wrong.Fix)
		}
		if status == "deprecated" {
			continue
		}
		for _, file := range s.missingFeatures(row) {
			fault("feature_missing", file+" does not exist", "write the feature file, or correct the path")
		}
		for _, file := range row.FeatureFiles() {
			if f := s.features[file]; f != nil && f.fault == nil && len(f.scenarios) == 0 {
				fault("feature_empty", file+" has no scenario", "write one, or take the file out of the row")
			}
		}
		if !strictTDD || status == "draft" || status == "" {
			continue
		}
		if toBeDecided(row.Test) || s.Matrix.Legacy && toBeDecided(row.Code) {
			fault("strict_tdd_1", fmt.Sprintf("the row is %s, and its test is still TBD", row.Status),
				"name it with `sluice req link ID --test FILE`, or set the status to Draft")
		}
		if row.ScenarioID == "" && !s.Matrix.Legacy {
			fault("strict_tdd_2", fmt.Sprintf("the row is %s and has no scenario id", row.Status),
				"give it one, or set the status to Draft")
		}
	}
}

func (s *Spec) missingFeatures(row *Row) []string {
	return slices.DeleteFunc(slices.Clone(row.FeatureFiles()), func(file string) bool {
		return s.features[file] != nil || s.source.Exists(file)
	})
}

// MissingArtifacts reports the source and test files that a finished requirement's rows name, and that are
// gone. A bare name, such as "Node.js", may be no path.
func (s *Spec) MissingArtifacts(r *Requirement) finding.List {
	if !r.MarkedDone() || r.Deprecated() {
		return nil
	}
	var found finding.List
	for _, row := range r.Rows {
		for _, file := range append(row.CodeFiles(), row.TestFiles()...) {
			if strings.Contains(file, "/") && path.Ext(file) != "" && !s.source.Exists(file) {
				found = append(found, finding.New("artifact_missing",
					fmt.Sprintf("the row is %s, and %s does not exist", row.Status, file),
					"name the right file with `sluice req link "+r.ID+
						" --code FILE` or `--test FILE`").At(MatrixFile, row.Line))
			}
		}
	}
	return found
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
		if s.byID[m.id] != nil || seen[m.id] || !strict && !s.Defines(m.id) {
			continue
		}
		seen[m.id] = true
		fault := finding.Warn("strict_tdd_3", m.id+" has no row in the matrix, so it will not be built",
			"add its row with `sluice validate --fix`, or correct the id")
		if strict {
			fault.Severity = finding.Error
		}
		found = append(found, fault.At(TextFile, m.line))
	}
	return found
}

// OrphanFeatures returns the readable feature files that no row names and no tag links.
func (s *Spec) OrphanFeatures() []string {
	used := make(map[string]bool, len(s.features))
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
