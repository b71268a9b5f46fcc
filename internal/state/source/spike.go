package source

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

var spikeRecipe = change.Recipe{
	Source:    "spike",
	Tasks:     change.Method{Prompt: "spike", Rules: change.SpikeRules},
	Graph:     true,
	Competing: true,
	NoTester:  true,
	Reviews:   change.ReviewIfRed,
}

// spikes are questions that several builders answer side by side. Only a decision record lands.
type spikes struct{ unmarked }

func spikeItem(selection Selection) Item {
	question := strings.TrimSpace(selection.Spike)
	objective := change.Objective{Title: firstLine(question), Ask: question, Type: spec.Docs, MinColor: risk.Green}
	for i, variant := range selection.Variants {
		objective.Assignments = append(objective.Assignments, change.Assignment{
			ID: fmt.Sprintf("v%d", i+1), Title: cmp.Or(finding.Line(variant, 72), objective.Title), Brief: variant,
		})
	}
	id := changeID("spike", question, fmt.Sprint(question, selection.Variants))
	return Item{ID: id, Objective: objective, Recipe: spikeRecipe, Named: true}
}

func (spikes) Brief(_ *project.View, c *change.Change, t *change.Task) (Brief, error) {
	return Brief{Text: c.Ask, Variant: t.Brief}, nil
}
