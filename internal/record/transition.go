package record

import (
	"fmt"
	"slices"
	"time"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proof"
)

// SetHead moves a task's line of work to a commit, which voids every verdict on it.
func (c *Change) SetHead(t *Task, head git.ID) {
	work := c.WorkOf(t)
	work.Head, work.Gate, work.Review = head, nil, nil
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

// ParkIfSpent parks a task that has used up its attempts.
func (c *Change) ParkIfSpent(t *Task, reason, detail string) {
	if spent := t.Attempts - t.Forgiven; spent >= c.Options.MaxAttempts {
		t.Wait(Limit, fmt.Sprintf("%s used; %s", finding.Count(spent, "attempt"), reason), detail)
	}
}

// Wait holds the task for a person.
func (t *Task) Wait(kind HoldKind, reason, detail string) {
	t.Hold = &Hold{kind, t.ID, finding.Line(reason, 200), detail}
}

// Restart lifts every hold, gives fresh attempts and asks for a current base. Work that a gate
// refused is judged again before an agent is paid, since the cause may be gone.
func (c *Change) Restart() {
	for _, t := range c.Tasks {
		t.Hold, t.Forgiven, t.ToldUnchanged = nil, t.Attempts, false
		if work := c.WorkOf(t); work != nil && work.Gate != nil && !work.Gate.OK {
			work.Gate, t.Built = nil, true
		}
	}
	c.Resync, c.Restarted = true, time.Now()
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
	c.Closing().Forgiven = c.Closing().Attempts
	c.State, c.Reason = Building, finding.Line(reason, 200)
}

// Begin makes the change a fresh draft for an order. What was spent on it stays on record.
func (c *Change) Begin(origin Origin, order Order) {
	*c = Change{
		Version: Version, ID: c.ID, Project: c.Project, Origin: origin, State: Draft, Created: Now(),
		Order: order, Color: order.MinColor, Tasks: []*Task{{ID: c.ID, Title: order.Title}},
		Tip: c.Tip, PreviousTip: c.PreviousTip, Inbox: []Note{}, Calls: c.Calls, Usage: c.Usage,
	}
	if c.Calls == nil {
		c.Calls = map[string]int{}
	}
}

// NextCall names the next call of a role for a task, such as "builder-2".
func (c *Change) NextCall(t *Task, role string) string {
	return fmt.Sprintf("%s-%d", c.callKey(t, role), c.Calls[c.callKey(t, role)]+1)
}

// CountCall records that the call that NextCall named has been made.
func (c *Change) CountCall(t *Task, role string, usage Usage) {
	c.Calls[c.callKey(t, role)]++
	c.Usage.Add(usage)
}

func (c *Change) callKey(t *Task, role string) string {
	if t == c.Closing() {
		return role
	}
	return t.ID + "." + role
}
