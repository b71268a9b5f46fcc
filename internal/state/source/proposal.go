package source

import (
	"strings"

	"sluice/internal/base/risk"
	"sluice/internal/model/change"
)

// A proposal is a planner's draft of requirements and plans for a goal. It is judged and approved as text.
var proposalRecipe = change.Recipe{
	Source:   "proposal",
	Closing:  change.Method{ByPlanner: true, Prompt: "propose", Rules: change.DraftRules},
	NoTester: true,
	Reviews:  change.ReviewNever,
	Ending:   change.CommitOnApproval,
}

func proposalItem(selection Selection) Item {
	goal := strings.TrimSpace(selection.Goal)
	objective := change.Objective{Title: firstLine(goal), Ask: goal, MinColor: risk.Yellow}
	return Item{ID: changeID("propose", goal, goal), Objective: objective, Recipe: proposalRecipe, Named: true}
}
