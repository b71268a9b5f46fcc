package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

// Symbols returns the ids and names of a pack's entries. It is not ok if pack.yaml cannot be parsed.
func Symbols(source document.Source) (symbols []spec.Symbol, ok bool) {
	p, _ := read(source)
	if p == nil {
		return nil, false
	}
	templates := map[key][]spec.Place{}
	for _, s := range p.Scenarios {
		if _, exists := p.templates[s.Template]; exists {
			for _, k := range []key{{aScenario, s.ID}, {aRequirement, s.RequirementID}} {
				templates[k] = append(templates[k], spec.Place{File: path.Clean(s.Template), Line: 1})
			}
		}
	}
	for _, e := range p.allEntries() {
		add := func(field, text, title string) {
			if text != "" {
				places := append([]spec.Place{{File: File, Line: e.lineOf(field)}}, templates[key{e.kind, e.ID}]...)
				symbols = append(symbols, spec.Symbol{Text: text, Kind: string(e.kind), Title: title, Places: places})
			}
		}
		add("id", e.ID, cmp.Or(e.Name, e.node.Get("title").Text(), e.node.Get("scenario").Text()))
		add("name", e.Name, e.ID)
	}
	return symbols, true
}

// referringKeys holds the keys whose values name entries, by the kind of those.
var referringKeys = map[kind][]string{
	aRequirement: {"requirement_id", "requirement", "requirements"},
	aScenario:    {"scenarios"},
	aContext:     {"context", "bounded_context"},
	aUseCase:     {"use_case"},
	aCommand:     {"command", "commands"},
	aQuery:       {"query"},
	anAggregate:  {"aggregate", "aggregates", "producer"},
	anEvent:      {"events", "emits"},
	aContract:    {"contract_id"},
}

// Expects returns the kind of symbol that belongs after some start of a pack.yaml, or "" if any may.
// It goes by the last key, since text that is being typed is seldom YAML.
func Expects(before string) string {
	before = before[:max(strings.LastIndexByte(before, ':'), 0)]
	last := before[strings.LastIndexAny(before, " {,\r\n")+1:]
	for kind, keys := range referringKeys {
		if slices.Contains(keys, last) {
			return string(kind)
		}
	}
	return ""
}
