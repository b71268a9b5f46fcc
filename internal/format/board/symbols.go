package board

import "sluice/internal/format/spec"

// Symbols returns the ids of the tasks.
func (b *Board) Symbols() []spec.Symbol {
	var symbols []spec.Symbol
	for _, t := range b.Tasks {
		if t.ID != "" {
			symbols = append(symbols, spec.Symbol{
				Text: t.ID, Kind: "task", Title: t.Title + " (" + string(t.Section) + ")",
				Places: []spec.Place{{File: TodoFile, Line: t.Line}},
			})
		}
	}
	return symbols
}
