package change

import (
	"slices"

	"sluice/internal/base/risk"
)

// Action is a kind of step.
type Action string

// Actions. Gate and Inspect are the loop gate and the task review for a task of the graph, and the merge gate and
// the change review for the closing task.
const (
	Sync      Action = "sync" // take a base: the target branch and the parents' proved heads
	Start     Action = "start"
	Build     Action = "build"
	Replan    Action = "replan"
	Gate      Action = "gate"
	Inspect   Action = "review"
	Integrate Action = "integrate"
	Prove     Action = "prove" // commit the proof
)

// Step is an action on a task.
type Step struct {
	Action Action
	Task   string
	Angle  Angle // of a review
}

// Next returns the steps that can run now, together.
func (c *Change) Next() []Step {
	switch {
	case !c.Open(), c.Suspect != "", c.Head() == "" && c.Closing().Hold != nil:
		return nil
	case c.Head() == "", c.Resync && !c.allHeld():
		return []Step{{Action: Sync, Task: c.ID}}
	}
	return c.TaskSteps()
}

// TaskSteps returns the steps of the tasks whose turn it is, whatever holds up the change as a whole.
func (c *Change) TaskSteps() []Step {
	if c.Head() == "" {
		return nil
	}
	var steps []Step
	for _, t := range c.due() {
		if t.Hold == nil && !t.Manual {
			steps = append(steps, c.stepsOf(t)...)
		}
	}
	return steps
}

func (c *Change) stepsOf(t *Task) []Step {
	only := func(action Action) []Step { return []Step{{Action: action, Task: t.ID}} }
	switch t.Phase {
	case Pending:
		return only(Start)
	case Testing, Writing:
		return only(Build)
	case Replanning:
		return only(Replan)
	case Gating:
		return only(Gate)
	case Reviewing:
		var steps []Step
		for _, angle := range c.reviewersDue(t) {
			steps = append(steps, Step{Inspect, t.ID, angle})
		}
		return steps
	case Integrating:
		if !c.IsClosing(t) && !c.waitsForRepair(t) {
			return only(Integrate)
		}
		if c.IsClosing(t) && len(c.ToApprove()) == 0 && len(c.leftToPeople()) == 0 {
			return only(Prove)
		}
	case Done:
	}
	return nil
}

// due returns the tasks whose turn it is: those of the graph whose dependencies are done, and after them the
// closing task. A person's task that no agent waits for is left to the very end, so that they find a proved branch.
func (c *Change) due() []*Task {
	closing := c.Closing()
	if c.TestsOwed || len(closing.Conflicts) > 0 && !closing.Built() {
		return []*Task{closing} // no task starts before the tests, or on conflict markers
	}
	awaited := c.awaitedByAgents()
	var due []*Task
	done := map[string]bool{}
	for _, t := range c.Graph() {
		done[t.ID] = t.Phase == Done
		blocked := slices.ContainsFunc(t.After, func(id string) bool { return !done[id] })
		if !done[t.ID] && !blocked && (!t.Manual || awaited[t.ID]) {
			due = append(due, t)
		}
	}
	if len(due) == 0 {
		return []*Task{closing}
	}
	return due
}

// awaitedByAgents returns the ids of the tasks that an agent's task comes after, directly or not.
func (c *Change) awaitedByAgents() map[string]bool {
	awaited := map[string]bool{}
	for _, t := range slices.Backward(c.Graph()) {
		for _, id := range t.After {
			awaited[id] = awaited[id] || !t.Manual || awaited[t.ID]
		}
	}
	return awaited
}

func (c *Change) allHeld() bool {
	return !slices.ContainsFunc(c.due(), func(t *Task) bool { return t.Hold == nil && !t.Manual })
}

// leftToPeople returns the open tasks for a person.
func (c *Change) leftToPeople() []*Task {
	return slices.DeleteFunc(slices.Clone(c.Graph()), func(t *Task) bool { return !t.Manual || t.Phase == Done })
}

// waitsForRepair reports whether another task is resolving a conflict. That one goes on the branch first: if all who
// lost a race repaired at once, all but one would lose again.
func (c *Change) waitsForRepair(t *Task) bool {
	for _, other := range c.due() {
		if !c.IsClosing(other) && other.Hold == nil && len(other.Conflicts) > 0 {
			return other != t
		}
	}
	return false
}

// ExpectedCalls counts the agent calls that are left if nothing is sent back, with some options and at least a color.
func (c *Change) ExpectedCalls(options Options, color risk.Color) (builders, reviewers int) {
	if c.Proved() {
		return 0, 0
	}
	supposed := *c
	supposed.Options = options
	supposed.Color = risk.Highest(c.Color, color)
	for _, t := range c.Tasks {
		if t.Manual || t.Phase == Done {
			continue
		}
		if !t.Built() {
			builders++
		}
		if supposed.Color != risk.Green || c.IsClosing(t) {
			reviewers += len(slices.Concat(supposed.rounds(t)...))
		}
	}
	return builders, reviewers
}
