package change

import (
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
)

// Phase is what a task needs next. Every way from one phase to another goes through this file.
type Phase string

// Phases, in their usual order.
const (
	Pending     Phase = "pending"     // a task of the graph that has not started
	Testing     Phase = "testing"     // a tester writes the tests, before any code
	Writing     Phase = "building"    // a builder writes the code
	Replanning  Phase = "replanning"  // a planner rethinks it, as its attempts are used up
	Gating      Phase = "gating"      // a gate judges its head
	Reviewing   Phase = "reviewing"   // reviewers read it
	Integrating Phase = "integrating" // it goes on the change's branch; for the closing task, with approval and proof
	Done        Phase = "done"
)

var phases = []Phase{Pending, Testing, Writing, Replanning, Gating, Reviewing, Integrating, Done}

// Built reports whether the head is the builder's last word, so that only verdicts can be due.
func (t *Task) Built() bool {
	return slices.Contains([]Phase{Gating, Reviewing, Integrating, Done}, t.Phase)
}

// toBuilder has an agent work on the task again. A planner that is due still comes first.
func (c *Change) toBuilder(t *Task) {
	switch {
	case t.Phase == Pending, t.Phase == Replanning:
	case c.IsClosing(t) && c.TestsOwed:
		t.Phase = Testing
	default:
		t.Phase = Writing
	}
}

// toGate has the task's head judged. Verdicts that it has already stand. Tests that are owed come first, and so does
// an answer that no builder has been told.
func (c *Change) toGate(t *Task) {
	t.HoldIfNoWay = nil
	t.Phase = Gating
	if c.IsClosing(t) && c.TestsOwed || t.AnswersSeen < len(t.Answers) {
		c.toBuilder(t)
	}
}

// toGateIf is toGate for work that is worth judging, and toBuilder for the rest.
func (c *Change) toGateIf(t *Task, built bool) {
	if built {
		c.toGate(t)
	} else {
		c.toBuilder(t)
	}
}

// toPlanner turns the hold of a task that has used up its attempts into a planner's try.
func (t *Task) toPlanner() {
	t.Phase = Replanning
	t.HoldIfNoWay = t.Hold
	t.Hold = nil
}

// skipPlanner gives a task back to its builder, if a planner was due.
func (c *Change) skipPlanner(t *Task) {
	if t.Phase == Replanning {
		t.HoldIfNoWay = nil
		t.Phase = Writing
		c.toBuilder(t)
	}
}

// start gives a pending task its line of work.
func (t *Task) start(base git.ID) {
	t.Work = WorkOn(base)
	t.Phase = Writing
}

// finish ends a task.
func (t *Task) finish() {
	t.Phase = Done
	t.Hold = nil
	t.HoldIfNoWay = nil
}

// reopen takes back the proof commit of a change that was ready.
func (c *Change) reopen() {
	if closing := c.Closing(); closing.Phase == Done {
		closing.Phase = Integrating
	}
}

// advance moves a built task to the first verdict that its head lacks. It runs after every event, since which
// verdicts are needed depends on the color and the options too.
func (c *Change) advance(t *Task) {
	if !t.Built() || t.Phase == Done {
		return
	}
	next := Integrating
	switch {
	case c.isLone(t):
	case !t.Passed():
		next = Gating
	case t.Review == nil && len(c.reviewersDue(t)) > 0:
		next = Reviewing
	}
	// Other readers share the tasks that an event leaves alone, so those must not even be written to.
	if t.Phase != next {
		t.Phase = next
	}
}

// setHead moves a task's line of work to a commit, which voids every verdict on it.
func (c *Change) setHead(t *Task, head git.ID) {
	t.Head = head
	t.Gate, t.Review, t.Reviews = nil, nil, nil
	if c.IsClosing(t) {
		c.Approval = nil
		c.Tip = head
		c.reopen()
	}
}

// sendBack has the builder try again, or parks the task if that was its last attempt.
func (c *Change) sendBack(t *Task, reason string, feedback Feedback) {
	c.toBuilder(t)
	t.Feedback = feedback
	c.explain(reason)
	c.parkIfSpent(t, reason, feedback.String())
}

// parkIfSpent parks a task that has used up its attempts, or first has it replanned, once.
func (c *Change) parkIfSpent(t *Task, reason, detail string) {
	if t.Tries() < c.Options.MaxAttempts {
		return
	}
	t.hold(Limit, fmt.Sprintf("%s used; %s", finding.Count(t.Tries(), "attempt"), reason), detail)
	firstTime := t.Tries() == c.Options.MaxAttempts
	if c.Options.Replan && firstTime && !t.Built() && !c.MethodOf(t).ByPlanner {
		t.toPlanner()
	}
}

// restart lifts the holds of some tasks and gives them fresh attempts. Work that a gate refused is judged again
// before an agent is paid, since the cause may be gone.
func (c *Change) restart(tasks ...*Task) {
	for _, t := range tasks {
		t.Hold = nil
		t.ToldUnchanged = false
		t.resetAttempts()
		c.skipPlanner(t)
		if t.Gate != nil && !t.Gate.OK && t.Phase != Done {
			t.Gate = nil
			c.toGate(t)
		}
		// A task among several goes on at once, without waiting for the others to make way for a new base.
		if c.IsClosing(t) {
			c.askForBase()
		}
	}
	c.Restarted = c.now
	c.Suspect = ""
	if c.State != Draft {
		c.enter(Building, "")
	}
}

// askForBase has the change take a current base before anything else is done.
func (c *Change) askForBase() {
	c.Resync = true
	c.reopen()
}

// void takes the proof from a change whose base is out of date. It is proved again on a new one.
func (c *Change) void(reason string) {
	waits := len(c.Holds()) > 0
	c.askForBase()
	if waits || c.Head() == "" {
		return
	}
	c.setHead(c.Closing(), c.Head())
	c.Closing().resetAttempts()
	c.enter(Building, reason)
}
