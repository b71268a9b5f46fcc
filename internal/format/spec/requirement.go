package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Requirement is one thing that must be true of the product.
type Requirement struct {
	ID        string
	Title     string
	Text      string // its own text in spec.md, or else its pack's
	Rows      []*Row
	Scenarios []*Scenario
	After     []string
	Type      Type
	Breaking  bool
	// File and Line are where it is first listed.
	File string
	Line int

	statement   string
	afterPlaces []finding.Finding
}

// Hash identifies what the requirement asks for. Comments, tags, layout and the matrix do not count.
func (r *Requirement) Hash() string {
	meanings := make([]string, len(r.Scenarios))
	for i, scenario := range r.Scenarios {
		meanings[i] = scenario.meaning
	}
	slices.Sort(meanings)
	sum := sha256.Sum256([]byte(words(r.statement) + strings.Join(meanings, "\x02")))
	return "sha256:" + hex.EncodeToString(sum[:])
}

func (r *Requirement) firstScenarioName() string {
	if len(r.Scenarios) == 0 {
		return ""
	}
	return r.Scenarios[0].Name
}

func (r *Requirement) gather(of func(*Row) []string) []string {
	if len(r.Rows) == 1 {
		return of(r.Rows[0])
	}
	var all []string
	for _, row := range r.Rows {
		all = append(all, of(row)...)
	}
	return unique(all)
}

// unique drops repeats, and keeps the order.
func unique[T comparable](values []T) []T {
	if len(values) < 2 {
		return values
	}
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}

// FeatureFiles returns the files that its rows name or that hold its scenarios.
func (r *Requirement) FeatureFiles() []string {
	files := r.gather((*Row).FeatureFiles)
	named := len(files)
	for _, scenario := range r.Scenarios {
		if len(files) == 0 || files[len(files)-1] != scenario.feature.name {
			files = append(files, scenario.feature.name)
		}
	}
	if len(files) > named {
		return unique(files)
	}
	return files
}

// CodeFiles returns the source files that its rows name.
func (r *Requirement) CodeFiles() []string { return r.gather((*Row).CodeFiles) }

// TestFiles returns the test files that its rows name.
func (r *Requirement) TestFiles() []string { return r.gather((*Row).TestFiles) }

// ScenarioIDs returns the scenario ids in its rows.
func (r *Requirement) ScenarioIDs() []string {
	return r.gather(func(row *Row) []string {
		if !declared(row.ScenarioID) {
			return nil
		}
		return []string{strings.Trim(row.ScenarioID, "`")}
	})
}

// Facts returns what its rows say, for a prompt.
func (r *Requirement) Facts() []Fact {
	var facts []Fact
	for _, row := range r.Rows {
		all := append([]Fact{{"Scenario ID", row.ScenarioID}, {"Feature file", row.Feature}}, row.Model...)
		for _, fact := range append(all, Fact{"Technical artifact", row.Code}, Fact{"Test artifact", row.Test},
			Fact{"Status", row.Status}) {
			if declared(fact.Value) {
				facts = append(facts, fact)
			}
		}
	}
	return unique(facts)
}

// Gherkin returns each of its feature files by name, without other requirements' scenarios.
func (r *Requirement) Gherkin() []Fact {
	var files []Fact
	for _, scenario := range r.Scenarios {
		if f := scenario.feature; !slices.ContainsFunc(files, func(file Fact) bool { return file.Name == f.name }) {
			files = append(files, Fact{f.name, f.excerpt(r.Scenarios)})
		}
	}
	return files
}
