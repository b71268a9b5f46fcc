package change

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
)

// Begun makes the change a fresh draft. What was spent on it before stays on record.
type Begun struct {
	Objective Objective
	Recipe    Recipe
}

func (e Begun) applyTo(c *Change) error {
	*c = Change{
		Stored: c.Stored, Name: c.Name, State: Draft, Created: c.second(),
		Objective: e.Objective, Recipe: e.Recipe, Color: e.Objective.MinColor,
		Placement: Placement{Tip: c.Tip}, Notes: []Note{}, Usage: c.Usage, Calls: c.Calls, now: c.now,
	}
	if c.Calls == nil {
		c.Calls = map[string]int{}
	}
	for _, assignment := range e.Objective.Assignments {
		c.Tasks = append(c.Tasks, &Task{Assignment: assignment, Phase: Pending})
	}
	closing := &Task{Assignment: Assignment{ID: c.ID, Title: c.Title}}
	c.Tasks = append(c.Tasks, closing)
	c.TestsOwed = c.wantsTester()
	c.toGateIf(closing, c.Recipe.Graph)
	return nil
}

// wantsTester reports whether a change is red from the start, and adds behaviour.
func (c *Change) wantsTester() bool {
	return c.MinColor == risk.Red && c.Type.AddsBehaviour() && !c.Recipe.NoTester
}

// oweTests says whether a tester is due before all other work.
func (c *Change) oweTests(owed bool) {
	closing := c.Closing()
	c.TestsOwed = owed
	if owed || closing.Phase == Testing {
		c.toBuilder(closing)
	}
}

// RecordedObjective returns the objective with the tasks as they were assigned, so that the change can begin again.
func (c *Change) RecordedObjective() Objective {
	objective := c.Objective
	objective.Assignments, objective.Reworded = nil, nil
	for _, t := range c.Graph() {
		objective.Assignments = append(objective.Assignments, t.Assignment)
	}
	return objective
}

// Revised holds an open change to what is asked of it now. Other wording or another type void its proof.
type Revised struct{ Objective Objective }

func (e Revised) applyTo(c *Change) error {
	before, closing := c.Objective, c.Closing()
	c.Objective = e.Objective.keepingFlagsOf(before)
	closing.Title = c.Title
	raised := c.MinColor.Above(c.Color)
	c.Color = risk.Highest(c.Color, c.MinColor)
	switch reworded := c.Hash != before.Hash; {
	case reworded && c.Reworded != nil:
		c.followEditedGraph()
	case c.Head() == "":
	case reworded:
		c.restart(c.Tasks...)
		c.void("its requirement changed")
		c.oweTests(c.wantsTester() && c.TesterFiles != nil)
		c.TesterFiles = nil
		c.toBuilder(closing)
		closing.Feedback = Feedback{
			Text: "The requirement was changed after that attempt. Bring the work in line with it as it stands above.",
		}
	case c.Type != before.Type:
		c.restart(c.Tasks...)
		c.void("its type changed")
		c.toGateIf(closing, c.HasWork() || c.Recipe.Graph)
	}
	switch {
	case !raised:
	case c.HasWork():
		c.void("its color was raised") // the work stands, and gets that color's steps
	case c.wantsTester():
		c.oweTests(true)
	}
	return nil
}

// keepingFlagsOf returns the objective with what the flags of an earlier run may have added to it.
func (o Objective) keepingFlagsOf(before Objective) Objective {
	o.Type = cmp.Or(o.Type, before.Type)
	o.Breaking = o.Breaking || before.Breaking
	o.MinColor = risk.Highest(o.MinColor, before.MinColor)
	if o.MinColor == before.MinColor {
		o.Why = cmp.Or(before.Why, o.Why)
	}
	return o
}

// TakenUp says that a run has admitted the change, with its options and its branch.
type TakenUp struct {
	Options Options
	Target  string
}

func (e TakenUp) applyTo(c *Change) error {
	if c.Active() {
		c.Options = e.Options
		c.Target = e.Target
		if c.Interrupted {
			c.explain("")
		}
		return nil
	}
	if len(c.Holds()) == 0 {
		return nil
	}
	// A change that waits keeps its options, but --allow may be what it waits for.
	for _, pattern := range e.Options.Allow {
		if !slices.Contains(c.Options.Allow, pattern) {
			c.Options.Allow = append(c.Options.Allow, pattern)
		}
	}
	return nil
}

// Retried lifts all holds, gives every task fresh attempts and asks for a current base.
type Retried struct{}

func (Retried) applyTo(c *Change) error {
	if c.Open() && c.State != Ready {
		c.restart(c.Tasks...)
	}
	return nil
}

// SettingsChanged says that the target has other settings than those that the change is being built with.
type SettingsChanged struct{}

func (SettingsChanged) applyTo(c *Change) error {
	if c.Active() {
		c.askForBase()
	}
	return nil
}

// Voided takes the proof from a change, because of what happened to its target or to a change that it builds on.
type Voided struct {
	Reason string
	// Conflicts or Failure say what a landing found, if it was that.
	Conflicts []string
	Failure   string
}

func (e Voided) applyTo(c *Change) error {
	if !c.Open() {
		return nil
	}
	c.void(e.Reason)
	if len(e.Conflicts) > 0 {
		c.tellOfConflicts(e.Conflicts)
	} else if e.Failure != "" {
		c.Closing().Feedback = Feedback{Text: e.Failure}
	}
	return nil
}

// BranchFound says where the change's branch stands, so that Sluice may move it from there.
type BranchFound struct{ Tip git.ID }

func (e BranchFound) applyTo(c *Change) error {
	c.Tip = e.Tip
	return nil
}

// Adopted takes what a person has put on the change's branch as its head, to be proved afresh.
type Adopted struct {
	// Found is the branch's tip, and Head that without an outdated proof.
	Found, Head git.ID
	Main, Base  git.ID
}

func (e Adopted) applyTo(c *Change) error {
	closing := c.Closing()
	c.restart(c.Tasks...)
	c.setHead(closing, e.Head)
	c.Main = e.Main
	closing.Base = e.Base
	closing.AttemptBase = e.Head
	// A person may correct the tester.
	c.oweTests(false)
	c.TesterFiles = nil
	c.toGateIf(closing, c.HasWork() || c.Recipe.Graph)
	c.note(fmt.Sprintf("Took up %s as it was found at %s, to be proved afresh", c.Branch(), e.Found.Short()))
	return nil
}

// WorkLost begins the change again, as its commits are gone.
type WorkLost struct{ Why string }

func (e WorkLost) applyTo(c *Change) error {
	options, target := c.Options, c.Target
	if err := (Begun{c.RecordedObjective(), c.Recipe}).applyTo(c); err != nil {
		return err
	}
	c.Options = options
	c.Placement = Placement{Target: target}
	c.note("Started afresh, as " + e.Why)
	return nil
}

// Stalled says why a run left a change that could go on. Without a reason, the run was interrupted.
type Stalled struct{ Reason string }

func (e Stalled) applyTo(c *Change) error {
	if c.Active() {
		c.explain(cmp.Or(e.Reason, "interrupted"))
		c.Interrupted = e.Reason == ""
	}
	return nil
}

// Distrusted holds an open change for a person, because of something that no job may change.
type Distrusted struct{ What string }

func (e Distrusted) applyTo(c *Change) error {
	if c.Open() {
		c.Suspect = e.What
	}
	return nil
}

// IncidentOpened holds a new change until a person has seen the failure that it is to fix.
type IncidentOpened struct{ Target, Reason, Detail string }

func (e IncidentOpened) applyTo(c *Change) error {
	c.Target = e.Target
	c.Closing().hold(Incident, e.Reason, e.Detail)
	return nil
}

// Migrated says that the change was read from an older format, which did not tell the phases of built work apart.
type Migrated struct{}

func (Migrated) applyTo(c *Change) error { return c.checkTasks() }
