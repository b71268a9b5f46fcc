package source

import (
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

var askRecipe = change.Recipe{Source: "ask"}

// asks are texts that a person gave to be delivered.
type asks struct{ unmarked }

func askItem(selection Selection) Item {
	text := strings.TrimSpace(selection.Ask)
	objective := change.Objective{
		Title: firstLine(text), Ask: text,
		Type: selection.Type, Breaking: selection.Breaking, MinColor: leastColor(selection.Type),
	}
	return Item{ID: changeID("ask", text, text), Objective: objective, Recipe: askRecipe, Named: true}
}

// Hotfix returns the ask that fixes what a version broke. what says how it failed, and notes what it brought.
func Hotfix(version, what, notes string) Item {
	ask := fmt.Sprintf("%s. Find the cause and fix it. That version brought:\n\n%s", what, finding.Head(notes, 4000))
	return Item{
		ID: "hotfix-" + strings.NewReplacer("/", "-", ".", "-", " ", "-").Replace(version),
		Objective: change.Objective{
			Title: "Fix the fault of " + version, Ask: ask, Type: spec.Fix, MinColor: risk.Yellow, Hotfix: version,
		},
		Recipe: askRecipe,
	}
}

func (asks) Brief(_ *project.View, c *change.Change, _ *change.Task) (Brief, error) {
	return Brief{Text: c.Ask}, nil
}
