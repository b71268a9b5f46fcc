package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proof"
	"sluice/internal/risk"
)

// SetHead moves a task's line of work to a commit, which voids every verdict on it.
func (c *Change) SetHead(t *Task, head git.ID) {
	work := c.WorkOf(t)
	work.Head, work.Gate, work.Review, t.Seats = head, nil, nil, nil
	if t == c.Closing() {
		c.Approval, c.Tip = nil, head
		if c.State == Ready {
			c.State = Building
		}
	}
}

// AddRequests adds a builder's requests for waivers. What a person waived was for the previous head, and
// becomes a mere request too.
func (c *Change) AddRequests(requests []proof.Waiver) {
	for i := range c.Asked {
		c.Asked[i].GrantedBy = ""
	}
	for _, request := range requests {
		c.PutWaiver(request)
	}
}

// PutWaiver adds a waiver, in place of one with the same name.
func (c *Change) PutWaiver(waiver proof.Waiver) {
	c.Asked = append(slices.DeleteFunc(c.Asked, func(w proof.Waiver) bool { return w.Is(waiver.Name) }), waiver)
}

// SendBack has the builder try again, or parks the task if that was its last attempt.
func (c *Change) SendBack(t *Task, reason, detail string) {
	t.Built, t.Failure = false, detail
	c.Reason = finding.Line(reason, 200)
	c.ParkIfSpent(t, reason, detail)
}

// ParkIfSpent parks a task that has used up its attempts, or first has it replanned, once.
func (c *Change) ParkIfSpent(t *Task, reason, detail string) {
	if t.Tries() < c.Options.MaxAttempts {
		return
	}
	t.Wait(Limit, fmt.Sprintf("%s used; %s", finding.Count(t.Tries(), "attempt"), reason), detail)
	if c.Options.Replan && t.Tries() == c.Options.MaxAttempts && !t.Built && c.Origin != FromGoal {
		t.Replan, t.Hold = t.Hold, nil
	}
}

// Wait holds the task for a person.
func (t *Task) Wait(kind HoldKind, reason, detail string) {
	t.Hold = &Hold{kind, t.ID, finding.Line(reason, 200), detail}
}

// resetAttempts gives the task its attempts and its allowance anew.
func (t *Task) resetAttempts() { t.Uncounted, t.Spent, t.Trees = t.Attempts, Usage{}, nil }

// Restart lifts the holds of the given tasks or of all, gives them fresh attempts and asks for a
// current base. Work that a gate refused is judged again before an agent is paid, since the cause
// may be gone.
func (c *Change) Restart(tasks ...*Task) {
	if len(tasks) == 0 {
		tasks = c.Tasks
	}
	for _, t := range tasks {
		t.Hold, t.Replan, t.ToldUnchanged = nil, nil, false
		t.resetAttempts()
		if work := c.WorkOf(t); work != nil && work.Gate != nil && !work.Gate.OK && !t.Integrated {
			work.Gate, t.Built = nil, true
		}
	}
	// One task among several goes on at once, without waiting for the others to make way for a new base.
	c.Resync, c.Restarted, c.Suspect = c.Resync || slices.Contains(tasks, c.Closing()), time.Now(), ""
	if c.State != Draft {
		c.State, c.Reason = Building, ""
	}
}

// Void takes the proof from a change whose ground has moved. It is proved again on a new base.
func (c *Change) Void(reason string) {
	c.Resync = true
	if len(c.Holds()) > 0 || c.Head == "" {
		return // it still waits for its answer
	}
	c.SetHead(c.Closing(), c.Head)
	c.Closing().resetAttempts()
	c.State, c.Reason = Building, finding.Line(reason, 200)
}

// Begin makes the change a fresh draft for an order. What was spent on it stays on record.
func (c *Change) Begin(origin Origin, order Order) {
	var tasks []*Task
	if order.Plan != nil {
		open := order.Plan.Open
		if open == nil && len(c.Tasks) > 0 { // the same plan again, as it was recorded
			for _, t := range c.Graph() {
				open = append(open, t.Assignment)
			}
		}
		for _, assignment := range open {
			tasks = append(tasks, &Task{Assignment: assignment})
		}
	}
	for i, variant := range order.Variants {
		tasks = append(tasks, &Task{Assignment: Assignment{ID: fmt.Sprintf("v%d", i+1), Title: cmp.Or(finding.Line(variant, 72), order.Title), Brief: variant}})
	}
	closing := &Task{Assignment: Assignment{ID: c.ID, Title: order.Title}, Built: len(tasks) > 0 || order.Plan != nil}
	*c = Change{
		Version: changeVersion, ID: c.ID, Project: c.Project, Namespace: c.Namespace, Origin: origin, State: Draft, Created: Now(),
		Order: order, Color: order.MinColor, Tasks: append(tasks, closing),
		Tip: c.Tip, PreviousTip: c.PreviousTip, Inbox: []Note{}, Calls: c.Calls, Usage: c.Usage,
	}
	c.TestsFirst = c.wantsTester()
	if c.Calls == nil {
		c.Calls = map[string]int{}
	}
}

// NextCall names the next call of a role or a seat for a task, such as "builder-2".
func (c *Change) NextCall(t *Task, role string) string {
	return fmt.Sprintf("%s-%d", c.callKey(t, role), c.Calls[c.callKey(t, role)]+1)
}

// CountCall records that the call that NextCall named has been made.
func (c *Change) CountCall(t *Task, role string, usage Usage) {
	c.Calls[c.callKey(t, role)]++
	c.Usage.Add(usage)
	t.Spent.Add(usage)
}

func (c *Change) callKey(t *Task, role string) string {
	if t == c.Closing() {
		return role
	}
	return t.ID + "." + role
}

// Distrust holds an open change for a person, because of something that no job may change.
func (c *Change) Distrust(what string) {
	if c.Open() {
		c.State, c.Suspect = Building, what
		c.settle()
	}
}

// Reorder holds an open change to what is asked of it now. Other wording or another type void its proof.
func (c *Change) Reorder(order Order) {
	before, closing := c.Order, c.Closing()
	order.Type = cmp.Or(order.Type, before.Type) // it may have come from an earlier run's flag
	order.Breaking, order.MinColor = order.Breaking || before.Breaking, risk.Highest(order.MinColor, before.MinColor)
	if before.MinColor == order.MinColor {
		order.Why = cmp.Or(before.Why, order.Why)
	}
	raised := order.MinColor.Above(c.Color)
	defer func() {
		if c.Head == c.Base {
			c.TestsFirst = c.TestsFirst || raised && c.wantsTester()
		} else if raised {
			c.Void("its color was raised") // the work stands, and gets that color's steps
		}
	}()
	c.Order, c.Color, closing.Title = order, risk.Highest(c.Color, order.MinColor), order.Title
	if order.Plan != nil && order.Plan.Open != nil && order.Hash != before.Hash {
		c.retask(order.Plan)
		if c.Head != "" {
			c.Restart(closing)
			closing.Built = closing.Built || len(c.Conflicts) == 0 // the edit may have been the cure
			c.SetHead(closing, c.Head)
		}
		return
	}
	switch {
	case c.Head == "":
	case order.Hash != before.Hash:
		c.Restart()
		c.Void("its requirement changed")
		c.TestsFirst, c.Sealed = c.wantsTester() && c.Sealed != nil, nil
		closing.Built, closing.Failure = false, "The requirement was changed after that attempt. Bring the work in line with it as it stands above."
	case order.Type != before.Type:
		c.Restart()
		c.Void("its type changed")
		closing.Built = c.Head != c.Base || c.Plan != nil
	}
}

// Conflicted tells the builder of the files in which its work conflicts with its target branch.
func (c *Change) Conflicted(files []string) {
	const start = "The work was merged with what is now on "
	closing := c.Closing()
	earlier := closing.Failure
	if strings.HasPrefix(earlier, start) {
		_, earlier, _ = strings.Cut(earlier, "\n\n")
	}
	closing.Failure = strings.TrimSpace(fmt.Sprintf("%s%s, and conflicts in: %s\nResolve the conflicts, keeping what both sides meant, and remove the markers.\n\n%s",
		start, c.Target, finding.Some(files, 30), earlier))
}

// wantsTester reports whether a change is red from the start, and adds behaviour.
func (c *Change) wantsTester() bool {
	return c.MinColor == risk.Red && c.Type.AddsBehaviour() && c.Origin != FromGoal && c.Origin != FromSpike
}

// WhyColor says what gives the change its color.
func (c *Change) WhyColor() string {
	if c.Gate != nil && c.Gate.Why != "" && (c.Color.Above(c.MinColor) || c.Why == "") {
		return c.Gate.Why
	}
	return c.Why
}
