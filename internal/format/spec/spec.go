// Package spec reads a project's requirements: their text in spec.md, their Gherkin scenarios
// and their rows in the traceability matrix.
package spec

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Where requirements live, relative to the project.
const (
	TextFile    = "spec.md"
	RulesFile   = "AI_RULES.md"
	MatrixFile  = "docs/specs/traceability.md"
	FeaturesDir = "features"
	BaselineDir = ".specops/baseline" // what the packs brought
)

// Spec is all of a project's requirements.
type Spec struct {
	Requirements []*Requirement // in the order of the matrix, or of spec.md where there is none
	Matrix       *Matrix        // nil if the project has none
	// Faults is what keeps the requirements from being read right.
	Faults finding.List

	source   document.Source
	byID     map[string]*Requirement
	text     prose
	features map[string]*feature
	usersOf  map[string][]*Requirement // by feature file, once sharesFile has asked
}

// Get returns a requirement by its id in any letter case, or nil.
func (s *Spec) Get(id string) *Requirement { return s.byID[strings.ToUpper(id)] }

// Defines reports whether spec.md has the text of a requirement, listed or not.
func (s *Spec) Defines(id string) bool { _, defined := s.text.defined[id]; return defined }

// IDs returns the ids of all requirements.
func (s *Spec) IDs() []string {
	ids := make([]string, len(s.Requirements))
	for i, r := range s.Requirements {
		ids[i] = r.ID
	}
	return ids
}

// Load reads the requirements. A project need not have any.
func Load(source document.Source) *Spec {
	s := &Spec{source: source, byID: map[string]*Requirement{}}
	var textErr, matrixErr error
	var readers sync.WaitGroup
	readers.Go(func() { s.text, textErr = readProse(source, TextFile) })
	readers.Go(func() { s.Matrix, matrixErr = readMatrix(source) })
	names, featuresErr := source.List(FeaturesDir)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".feature") })
	s.features = readFeatures(source, names)
	readers.Wait()
	for _, err := range []error{textErr, matrixErr, featuresErr} {
		if !errors.Is(err, fs.ErrNotExist) {
			s.Faults = append(s.Faults, finding.From(err)...)
		}
	}

	s.Faults = append(s.Faults, s.text.faults...)
	if s.Matrix != nil {
		names = append(names, s.addRows()...)
	} else if errors.Is(matrixErr, fs.ErrNotExist) {
		for _, id := range s.text.order {
			s.requirement(id, TextFile, s.text.defined[id].line)
		}
	}
	slices.Sort(names)
	s.linkScenarios(slices.Compact(names))
	ofPacks := sync.OnceValue(func() map[string]definition { return readPacksProse(source) })
	for _, r := range s.Requirements {
		defined, own := s.text.defined[r.ID]
		r.statement = defined.title + "\n" + defined.text
		if !own { // csda writes no sections; the pack's text informs, and is no part of the hash
			defined = ofPacks()[r.ID]
		}
		r.Text, r.Title = defined.text, cmp.Or(defined.title, r.firstScenarioName(), r.ID)
		s.readTags(r)
	}
	s.checkOrder()
	return s
}

// requirement returns the requirement with this id, which is added if it is new.
func (s *Spec) requirement(id, file string, line int) *Requirement {
	if s.byID[id] == nil {
		s.byID[id] = &Requirement{ID: id, File: file, Line: line}
		s.Requirements = append(s.Requirements, s.byID[id])
	}
	return s.byID[id]
}

// addRows also reads the feature files that rows name outside the features folder, and returns their names.
func (s *Spec) addRows() (elsewhere []string) {
	s.Faults = append(s.Faults, s.Matrix.faults...)
	s.byID = make(map[string]*Requirement, len(s.Matrix.Rows))
	for _, row := range s.Matrix.Rows {
		for _, id := range row.Requirements {
			r := s.requirement(id, MatrixFile, row.Line)
			r.Rows = append(r.Rows, row)
		}
		for _, file := range row.FeatureFiles() {
			if s.features[file] == nil && strings.HasSuffix(file, ".feature") {
				elsewhere = append(elsewhere, file)
			}
		}
	}
	maps.Copy(s.features, readFeatures(s.source, elsewhere))
	return elsewhere
}

func (s *Spec) fault(code, message, fix, file string, line int) {
	s.Faults = append(s.Faults, finding.New(code, message, fix).At(file, line))
}
