// Package source knows where changes come from: requirements, plans, asks, the board's tasks, proposals and spikes.
//
// Each source has one file. It turns what a person named into items, each with the recipe for its delivery. After
// that the pipeline comes back to it only through Source.
package source

import (
	"cmp"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// Source is what the pipeline asks of the place that a change came from.
type Source interface {
	// Brief returns what agents are told that a task is to do.
	Brief(v *project.View, c *change.Change, t *change.Task) (Brief, error)
	// Obstacle returns why a proved change must not land now, or nil.
	Obstacle(l Landing, c *change.Change) *Obstacle
	// MarkInMerge returns the tree of a change's merge with its work marked as done.
	MarkInMerge(l Landing, tree git.ID, c *change.Change) (git.ID, error)
	// MarkOnDisk marks what the merge could not, after the change has landed. It returns warnings.
	MarkOnDisk(l Landing, c *change.Change) finding.List
}

// sources holds each source by the name in its recipe.
var sources = map[string]Source{
	requirementRecipe.Source: requirements{},
	planRecipe.Source:        plans{},
	askRecipe.Source:         asks{},
	boardRecipe.Source:       boardTasks{},
	proposalRecipe.Source:    asks{},
	spikeRecipe.Source:       spikes{},
}

// Of returns the source of a change. One that this version does not know is taken for an ask.
func Of(c *change.Change) Source { return cmp.Or(sources[c.Recipe.Source], Source(asks{})) }

// Brief is what a task is to do.
type Brief struct {
	Text           string
	Facts, Gherkin []spec.Fact
	Hint           string
	// Requirement is set if the change is that very requirement.
	Requirement *spec.Requirement
	// Variant is what this one of several builders is to try.
	Variant string
	// OfPlan says that the task is a plan's. Goal and Constraints are then the plan's.
	OfPlan            bool
	Goal, Constraints string
	// EarlierAnswers are what a person told other tasks, where that holds for this one too.
	EarlierAnswers []change.Answer
	// Files go with the prompt, by their path. They are never committed.
	Files map[string]string
}

// Landing is the branch that changes are landing on.
type Landing struct {
	Project  *project.Project
	Branch   string
	View     *project.View
	Settings *config.Settings
	// Checkout is what the user has not committed, if the branch is checked out.
	Checkout git.LocalWork
	// Onto is the commit that the change is merged into: the branch's tip, or the merge before it.
	Onto git.ID
}

// Obstacle is why a change stays as it is, and what to do about that.
type Obstacle struct{ Code, Why, Fix string }

// unmarked is for a source that has nothing to check or to mark when its change lands.
type unmarked struct{}

func (unmarked) Obstacle(Landing, *change.Change) *Obstacle { return nil }

func (unmarked) MarkInMerge(_ Landing, tree git.ID, _ *change.Change) (git.ID, error) {
	return tree, nil
}

func (unmarked) MarkOnDisk(Landing, *change.Change) finding.List { return nil }
