package record

import (
	"slices"

	"sluice/internal/risk"
)

// Action is a step of the pipeline.
type Action string

// Actions. Gate and Review are the loop gate and the task review for a task of the graph, and
// the merge gate and the change review for the closing task.
const (
	Sync      Action = "sync" // take a base: the target branch and the parents' proved heads
	Start     Action = "start"
	Build     Action = "build"
	Gate      Action = "gate"
	Inspect   Action = "review"
	Integrate Action = "integrate"
	Seal      Action = "seal" // commit the proof
)

// Step is an action on a task.
type Step struct {
	Action Action
	Task   string
}

// Next returns the steps that can run now, together. It is the whole pipeline, and depends on
// nothing but the change.
func (c *Change) Next() []Step {
	switch {
	case !c.Open() || c.State == Ready || c.Suspect != "":
		return nil
	case c.Head == "" || c.Resync && len(c.Holds()) == 0:
		return []Step{{Sync, c.ID}}
	}
	var steps []Step
	for _, t := range c.due() {
		if action := c.actionFor(t); action != "" {
			steps = append(steps, Step{action, t.ID})
		}
	}
	return steps
}

// due returns the tasks whose turn it is: those of the graph whose dependencies are integrated,
// and when the graph is done, the closing task.
func (c *Change) due() []*Task {
	var due []*Task
	graph := c.Tasks[:len(c.Tasks)-1]
	for _, t := range graph {
		if !t.Integrated && !slices.ContainsFunc(t.After, func(id string) bool { return !c.Task(id).Integrated }) {
			due = append(due, t)
		}
	}
	if len(due) == 0 {
		return []*Task{c.Closing()}
	}
	return due
}

func (c *Change) actionFor(t *Task) Action {
	work := c.WorkOf(t)
	switch {
	case t.Hold != nil:
		return ""
	case work == nil:
		return Start
	case !t.Built:
		return Build
	case work.Gate == nil:
		return Gate
	case work.Review == nil && c.Color != risk.Green && !c.Options.NoReview:
		return Inspect
	case t != c.Closing():
		return Integrate
	case len(c.ToApprove()) > 0:
		return ""
	}
	return Seal
}

// Proved reports whether machines and reviewers have passed the head, so that dependents may
// build on it. A person's approval may still be due.
func (c *Change) Proved() bool {
	holds := c.Holds()
	return c.State == Ready || c.State == Waiting && len(holds) == 1 && holds[0].Kind == NeedsApproval
}

// settle derives the state of a change that is under way from its steps and holds.
func (c *Change) settle() {
	if !c.Open() || c.State == Ready || c.State == Draft && c.Suspect == "" {
		return
	}
	if len(c.Next()) > 0 {
		if c.State != Building {
			c.State, c.Reason = Building, ""
		}
		return
	}
	if holds := c.Holds(); len(holds) > 0 {
		c.State, c.Reason = holds[0].Kind.state(), holds[0].Reason
	}
}
