package change

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
)

// HoldKind is why a task cannot go on by itself.
type HoldKind string

// Kinds of hold.
const (
	Question      HoldKind = "question"  // the builder asked, or gave up
	Unchanged     HoldKind = "unchanged" // the builder changed nothing, twice
	BrokenBase    HoldKind = "base"      // a command fails without the change too
	NeedsApproval HoldKind = "approval"
	Limit         HoldKind = "limit"
	Variant       HoldKind = "variant"  // one of several competing tasks is built, and may be chosen
	ForPerson     HoldKind = "manual"   // a task that no agent may do
	Incident      HoldKind = "incident" // a release failed, and its hotfix has not been started
	Refused       HoldKind = "refused"  // the work holds a secret or a stray file
	Tampered      HoldKind = "tampered" // something changed that no job may change
)

// State returns the state of what is held in this way.
func (k HoldKind) State() State {
	if k == Limit {
		return Parked
	}
	return Waiting
}

// Hold is something that only a person can lift.
type Hold struct {
	Kind   HoldKind `json:"kind"`
	Task   string   `json:"task"`
	Reason string   `json:"reason"` // one line
	Detail string   `json:"detail,omitempty"`
}

func newHold(kind HoldKind, task, reason, detail string) Hold {
	return Hold{kind, task, finding.Line(reason, 200), detail}
}

func (t *Task) hold(kind HoldKind, reason, detail string) {
	t.Hold = new(newHold(kind, t.ID, reason, detail))
}

// Holds returns all that the change waits for a person for.
func (c *Change) Holds() []Hold {
	if !c.Open() {
		return nil
	}
	if c.Suspect != "" {
		return []Hold{newHold(Tampered, c.ID, c.Suspect, c.Suspect)}
	}
	holds := c.taskHolds()
	if c.Head() == "" {
		return holds
	}
	due := c.due()
	proved := len(holds) == 0 && c.IsClosing(due[0]) && due[0].Phase == Integrating && !c.Resync
	if proved {
		due = c.leftToPeople()
	}
	for _, t := range due {
		if t.Manual {
			holds = append(holds, newHold(ForPerson, t.ID, "task "+t.ID+" is for you: "+t.Title, t.Brief))
		}
	}
	if items := c.ToApprove(); proved && len(items) > 0 {
		reason := "needs your approval: " + strings.Join(items, "; ")
		holds = append(holds, newHold(NeedsApproval, c.ID, reason, strings.Join(items, "\n")))
	}
	return holds
}

func (c *Change) taskHolds() []Hold {
	var holds []Hold
	for _, t := range c.Tasks {
		switch {
		case t.Hold == nil:
		case c.IsClosing(t):
			holds = append(holds, *t.Hold)
		default:
			holds = append(holds, newHold(t.Hold.Kind, t.ID, "task "+t.ID+": "+t.Hold.Reason, t.Hold.Detail))
		}
	}
	return holds
}

// ToApprove returns what a person must approve on the head that the merge gate has judged.
func (c *Change) ToApprove() []string {
	gate, approval := c.Gate(), c.Approval
	if gate == nil || approval != nil && approval.Commit == c.Head() && approval.Hash == c.Hash {
		return nil
	}
	if c.Recipe.Ending == CommitOnApproval {
		return []string{"a planner drafted " + finding.Some(gate.Code, 6)}
	}
	var items []string
	if c.Color == risk.Red {
		items = append(items, strings.TrimSuffix("it is red, as "+c.WhyColor(), ", as "))
	}
	items = append(items, c.unreviewedMappings()...)
	for _, file := range gate.Sensitive {
		planned := c.Recipe.TrustsPlanned && slices.Contains(c.Planned, file.Path)
		if !planned && !risk.Match(c.Options.Allow, file.Path) && !file.AskedFor(c.Ask) {
			items = append(items, fmt.Sprintf("it changes %s (%s)", file.Path, file.Why))
		}
	}
	for _, waiver := range c.Waivers() {
		if waiver.GrantedBy == "" {
			items = append(items, fmt.Sprintf("it asks to waive %q: %s%s", waiver.Name, waiver.Reason, waiver.Covers()))
		}
	}
	return items
}

// Overrulable says what a person's approval would set aside for a parked task, or "" if the work is not proved
// enough for that.
func (t *Task) Overrulable() string {
	switch {
	case t.Gate == nil:
		return ""
	case t.Gate.OK:
		return "accept it without the reviewer's OK"
	case t.Gate.Waivable() != nil:
		return "waive " + finding.Line(finding.Some(t.Gate.Waivable(), 3), 100)
	}
	return ""
}
