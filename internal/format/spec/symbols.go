package spec

import (
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// Symbol is an id or a name that other text can refer to.
type Symbol struct {
	Text  string
	Kind  string // as a message would call it, such as "requirement"
	Title string
	// Places holds where it is defined, and then where else it is set out.
	Places []Place
}

// Place is a line of a file, counted from 1.
type Place struct {
	File string
	Line int
}

// Kinds of symbol that projects and packs share.
const (
	RequirementKind = "requirement"
	ScenarioKind    = "scenario"
)

// Symbols returns the ids of the requirements, with or without a row, of their scenarios and of the domain model.
func (s *Spec) Symbols() []Symbol {
	symbols := make([]Symbol, 0, 2*len(s.Requirements))
	for _, r := range s.Requirements {
		symbols = append(symbols, Symbol{r.ID, RequirementKind, r.Title, s.placesOf(r)})
	}
	for _, id := range s.text.order {
		if d := s.text.defined[id]; s.byID[id] == nil {
			symbols = append(symbols, Symbol{id, RequirementKind, d.title, []Place{{TextFile, d.line}}})
		}
	}
	if s.Matrix != nil {
		for _, row := range s.Matrix.Rows {
			if declared(row.ScenarioID) && !s.Matrix.Legacy {
				symbols = append(symbols, s.scenarioSymbol(row))
			}
		}
	}
	return append(symbols, s.modelSymbols()...)
}

func (s *Spec) placesOf(r *Requirement) []Place {
	var places []Place
	if d, defined := s.text.defined[r.ID]; defined {
		places = append(places, Place{TextFile, d.line})
	}
	for _, row := range r.Rows {
		places = append(places, Place{MatrixFile, row.Line})
	}
	for _, scenario := range r.Scenarios {
		places = append(places, scenario.place())
	}
	return places
}

func (sc *Scenario) place() Place { return Place{sc.feature.name, sc.first} }

// scenarioSymbol places a row's id at the scenario that carries it, or else at the first of the row's file.
func (s *Spec) scenarioSymbol(row *Row) Symbol {
	symbol := Symbol{Text: strings.Trim(row.ScenarioID, "`"), Kind: ScenarioKind}
	var candidates []*Scenario
	for _, file := range row.FeatureFiles() {
		if f := s.features[file]; f != nil {
			candidates = append(candidates, f.scenarios...)
		}
	}
	if len(candidates) > 0 {
		labelled := slices.IndexFunc(candidates, func(sc *Scenario) bool {
			return slices.Contains(sc.labels(), symbol.Text)
		})
		scenario := candidates[max(labelled, 0)]
		symbol.Title = scenario.Name
		symbol.Places = []Place{scenario.place()}
	}
	symbol.Places = append(symbol.Places, Place{MatrixFile, row.Line})
	return symbol
}

// modelSymbols reads the tables that start with an ID column.
func (s *Spec) modelSymbols() []Symbol {
	others := []string{specsDir + "/commands.md", specsDir + "/aggregates.md", specsDir + "/domain-model.md"}
	var symbols []Symbol
	seen := map[string]bool{}
	for _, name := range append(slices.Sorted(maps.Keys(modelTables)), others...) {
		doc, err := document.Read(s.source, name)
		if err != nil {
			continue // Validate reports it
		}
		for _, table := range doc.Outline().Tables {
			for _, row := range table.Rows {
				id := strings.Trim(row.Text(0), "`")
				if fold(table.Header.Text(0)) == "id" &&
					declared(id) && !seen[id] {
					seen[id] = true
					symbols = append(symbols, Symbol{
						id, strings.ToLower(table.Header.Text(1)), row.Text(1), []Place{{name, row.Line}},
					})
				}
			}
		}
	}
	return symbols
}
