package record

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/proof"
	"sluice/internal/risk"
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
	Variant       HoldKind = "variant"  // a spike's variant is built, and may be chosen
	ForPerson     HoldKind = "manual"   // a task of the plan that no agent may do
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

// Holds returns all that the change waits for a person for.
func (c *Change) Holds() []Hold {
	if !c.Open() || c.State == Ready {
		return nil
	}
	if c.Suspect != "" {
		return []Hold{{Tampered, c.ID, finding.Line(c.Suspect, 200), c.Suspect}}
	}
	var holds []Hold
	for _, t := range c.Tasks {
		if t.Hold != nil {
			hold := *t.Hold
			if t != c.Closing() {
				hold.Reason = finding.Line("task "+t.ID+": "+hold.Reason, 200)
			}
			holds = append(holds, hold)
		}
	}
	if c.Head == "" {
		return holds
	}
	due := c.due()
	proved := len(holds) == 0 && due[0] == c.Closing() && c.Gate != nil && c.Gate.OK && !c.Resync && len(c.stepsFor(c.Closing())) == 0
	if proved {
		due = c.leftToPeople()
	}
	for _, t := range due {
		if t.Manual {
			holds = append(holds, Hold{ForPerson, t.ID, finding.Line("task "+t.ID+" is for you: "+t.Title, 200), t.Brief})
		}
	}
	if items := c.ToApprove(); proved && len(items) > 0 {
		holds = append(holds, Hold{NeedsApproval, c.ID, finding.Line("needs your approval: "+strings.Join(items, "; "), 200), strings.Join(items, "\n")})
	}
	return holds
}

// ToApprove returns what a person must approve on the head that passed the merge gate.
func (c *Change) ToApprove() []string {
	if a := c.Approval; c.Gate == nil || a != nil && a.Commit == c.Head && a.Hash == c.Hash {
		return nil
	}
	var items []string
	if c.Origin == FromGoal {
		return []string{"a planner drafted " + finding.Some(c.Gate.Code, 6)}
	}
	if c.Color == risk.Red {
		items = append(items, strings.TrimSuffix("it is red, as "+c.WhyColor(), ", as "))
	}
	for _, file := range c.Gate.Sensitive {
		if !risk.Match(c.Options.Allow, file.Path) && !file.AskedFor(c.Ask) && (c.Plan == nil || !slices.Contains(c.Planned, file.Path)) {
			items = append(items, fmt.Sprintf("it changes %s (%s)", file.Path, file.Why))
		}
	}
	for _, waiver := range c.Waivers() {
		if waiver.GrantedBy == "" {
			items = append(items, fmt.Sprintf("it asks to waive %q: %s", waiver.Name, waiver.Reason))
		}
	}
	return items
}

// ReviewerMayGrant reports whether a waiver is within a reviewer's power.
func (c *Change) ReviewerMayGrant(w proof.Waiver) bool {
	return c.Color != risk.Red && (!w.Is(proof.GainedWaiver) || len(c.Requirements()) == 0)
}

// Waivers returns the waivers that the merge gate's verdict depends on, with who granted them.
func (c *Change) Waivers() []proof.Waiver {
	waivers := []proof.Waiver{}
	if c.Gate == nil {
		return waivers
	}
	for _, w := range c.Gate.Waivers {
		switch {
		case w.GrantedBy != "":
		case c.Review != nil && c.Review.OK && c.ReviewerMayGrant(w) && slices.ContainsFunc(c.Review.Granted, w.Is):
			w.GrantedBy = "reviewer"
		case c.Approval != nil:
			w.GrantedBy, w.Channel = c.Approval.By, c.Approval.Channel
		}
		waivers = append(waivers, w)
	}
	return waivers
}
