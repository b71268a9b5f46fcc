package change

import (
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
)

// StepEnded says what came of a step. While it ran, a person may have rejected the change or its parent may have
// moved. The outcome is then dropped, and only the call is counted.
type StepEnded struct {
	Step Step
	// From is the head that the task had when the step began.
	From git.ID
	// Call is set if an agent was called. Outcome is nil if the step is to be taken again.
	Call    *Call
	Outcome Outcome
}

// Call is an agent call that was made for a step.
type Call struct {
	// Caller names the role, with the angle of a reviewer.
	Caller string
	Usage  Usage
	// Advice is what a person should know of it, or "".
	Advice string
}

// Outcome is what came of a step of a task.
type Outcome interface {
	applyTo(c *Change, t *Task)
}

func (e StepEnded) applyTo(c *Change) error {
	t := c.Task(e.Step.Task)
	if t == nil {
		return nil
	}
	if e.Call != nil {
		c.Calls[c.callKey(t, e.Call.Caller)]++
		c.Usage.Add(e.Call.Usage)
		t.Spent.Add(e.Call.Usage)
		if e.Call.Advice != "" {
			c.note(e.Call.Advice)
		}
	}
	if e.Outcome != nil && c.Awaits(e.Step, e.From) {
		e.Outcome.applyTo(c, t)
	}
	return nil
}

// Awaits reports whether the outcome of a step that began on a head still applies.
func (c *Change) Awaits(step Step, from git.ID) bool {
	t := c.Task(step.Task)
	if !c.Open() || t == nil {
		return false
	}
	if step.Action == Sync {
		return t.Phase != Done
	}
	if t.Phase == Done || t.Head != from {
		return false
	}
	switch step.Action {
	case Start:
		return t.Phase == Pending
	case Replan:
		return t.Phase == Replanning
	case Inspect:
		return t.Passed()
	case Integrate:
		return t.Phase == Integrating && !c.waitsForRepair(t)
	case Prove:
		return slices.Contains(c.Next(), step)
	case Sync, Build, Gate:
	}
	return true
}

// Touches returns the tasks of the graph that the event can edit, the step's own first. It returns none if that can
// be any, or the objective.
func (e StepEnded) Touches(c *Change) []string {
	t := c.Task(e.Step.Task)
	gated, isGated := e.Outcome.(Gated)
	switch {
	case t == nil, c.IsClosing(t):
		return nil
	case isGated && gated.Report.Color.Above(c.Color):
		return nil // other tasks may now need a review
	case e.Step.Action == Start:
		return slices.Concat([]string{t.ID}, t.After) // it may take over a session
	}
	return []string{t.ID}
}

// NextCall names the next call for a task, such as "builder-2".
func (c *Change) NextCall(t *Task, caller string) string {
	key := c.callKey(t, caller)
	return fmt.Sprintf("%s-%d", key, c.Calls[key]+1)
}

func (c *Change) callKey(t *Task, caller string) string {
	if c.IsClosing(t) {
		return caller
	}
	return t.ID + "." + caller
}

// Restyled says which style of commit message the repository takes. The change is then synced again.
type Restyled struct{ Conventional bool }

func (o Restyled) applyTo(c *Change, _ *Task) { c.Conventional = o.Conventional }

// Synced gives the change a base, with its work carried over to it.
type Synced struct {
	Main    git.ID
	Parents map[string]git.ID
	Work    Work
	// Moved holds the paths that differ between the old base and the new one, where there are a tester's files.
	Moved []string
	// Conflicts names the files of Work.Conflicts as the builder knows them.
	Conflicts []string
}

func (o Synced) applyTo(c *Change, t *Task) {
	for _, file := range o.Moved {
		delete(c.TesterFiles, file) // it is no longer only the tester's
	}
	newHead := o.Work.Head != t.Head
	if newHead || o.Work.Base != t.Base {
		c.setHead(t, o.Work.Head)
		t.Work = o.Work
	}
	c.Main = o.Main
	c.Parents = o.Parents
	c.Resync = false
	if c.State == Draft {
		c.enter(Building, "")
	}
	if newHead && len(o.Conflicts) > 0 {
		c.toBuilder(t)
		c.tellOfConflicts(o.Conflicts)
	}
}

// Started gives a task of the graph its line of work, on all that is integrated so far.
type Started struct {
	// Sticky has it take over the session of a task that it follows. No two tasks share one.
	Sticky bool
}

func (o Started) applyTo(c *Change, t *Task) {
	t.start(c.Head())
	for _, upstream := range slices.Backward(c.Upstream(t)) {
		if o.Sticky && t.Session == nil {
			t.Session = upstream.FinishedSession
			upstream.FinishedSession = nil
		}
	}
}

// OverLimit says why an agent was not called.
type OverLimit struct{ Why string }

func (o OverLimit) applyTo(_ *Change, t *Task) { t.hold(Limit, o.Why, "") }

// Replanned is a planner's answer. Guidance grants the last attempt; it only adds to the brief, so a planner cannot
// drop a task or any part of one. Without it the task is parked, with the planner's Doubts if it gave any.
type Replanned struct{ Guidance, Doubts string }

func (o Replanned) applyTo(c *Change, t *Task) {
	hold := t.HoldIfNoWay
	c.skipPlanner(t)
	if o.Guidance != "" {
		t.Guidance = o.Guidance
		return
	}
	if o.Doubts != "" {
		hold.Detail += "\n\nThe planner sees no way: " + o.Doubts
	}
	t.Hold = hold
}

// Integrated is a task's work as one commit on the change's head. With conflicts, the task goes back to resolve them.
type Integrated struct {
	Onto, Commit git.ID
	Conflicts    []string
}

func (o Integrated) applyTo(c *Change, t *Task) {
	if o.Onto != c.Head() {
		return
	}
	if len(o.Conflicts) == 0 {
		c.setHead(c.Closing(), o.Commit)
		c.Closing().AttemptBase = o.Commit
		t.Work = Work{Base: o.Onto, Head: o.Commit, Review: t.Review}
		t.finish()
		return
	}
	t.Work = Work{Base: o.Onto, AttemptBase: o.Onto, Head: o.Commit, Conflicts: o.Conflicts}
	t.Reviews = nil
	t.Uncounted++ // no fault of its builder
	files := finding.Some(o.Conflicts, 30)
	c.sendBack(t, "it conflicts with other tasks in "+files, Feedback{
		Text: "The work was merged with that of other tasks, and conflicts in: " + files +
			"\nResolve the conflicts and remove the markers.",
	})
}

// ProofCommitted makes the change ready. Tip is the commit that adds the proof to the judged head.
type ProofCommitted struct{ Tip git.ID }

func (o ProofCommitted) applyTo(c *Change, t *Task) {
	c.Tip = o.Tip
	t.finish()
}
