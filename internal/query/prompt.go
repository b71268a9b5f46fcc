package query

import (
	"slices"

	"sluice/internal/config"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/record"
)

// Prompt returns exactly what the builder of the selected change would be told next.
func Prompt(p *project.Project, selection project.Selection, overrides config.Overrides) (string, error) {
	r, err := read(p, overrides)
	if err != nil {
		return "", err
	}
	items, err := r.view.Select(selection, r.settings, r.changes)
	if err != nil {
		return "", err
	}
	item := items[slices.IndexFunc(items, func(item project.Item) bool { return item.Named })]
	c := r.byID[item.ID]
	if c == nil || !c.Open() {
		c = &record.Change{ID: item.ID}
		c.Begin(item.Origin, item.Order)
	}
	c.Reorder(item.Order)
	return prompt.Builder(prompt.Subject{View: r.view, Settings: r.settings, Change: c, Task: c.Closing()})
}
