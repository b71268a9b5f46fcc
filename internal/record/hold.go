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
	Tampered      HoldKind = "tampered" // something changed that no job may change
)

func (k HoldKind) state() State {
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
			holds = append(holds, *t.Hold)
		}
	}
	if len(holds) > 0 || c.Gate == nil || !c.Gate.OK || c.Resync || c.actionFor(c.Closing()) != "" {
		return holds
	}
	items := c.ToApprove()
	return []Hold{{NeedsApproval, c.ID, finding.Line("needs your approval: "+strings.Join(items, "; "), 200), strings.Join(items, "\n")}}
}

// ToApprove returns what a person must approve on the head that passed the merge gate.
func (c *Change) ToApprove() []string {
	if c.Gate == nil || c.Approval != nil {
		return nil
	}
	var items []string
	if c.Color == risk.Red {
		items = append(items, "it touches a red zone")
	}
	for _, file := range c.Gate.Sensitive {
		if !risk.Match(c.Options.Allow, file.Path) {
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
	return c.Color != risk.Red && (!w.Is(proof.GainedWaiver) || c.Origin != FromRequirement)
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
			w.GrantedBy = c.Approval.By
		}
		waivers = append(waivers, w)
	}
	return waivers
}

// Choice is a way for a person to move a change on.
type Choice struct {
	Command string `json:"command"`
	Effect  string `json:"effect"`
}

// Choices returns the commands that move the change on, the likeliest first.
func (c *Change) Choices() []Choice {
	approve, retry := "sluice approve "+c.ID, "sluice run --retry "+c.ID
	answer := Choice{fmt.Sprintf(`sluice answer %s "…"`, c.ID), "tell the builder what to do"}
	reject := Choice{"sluice reject " + c.ID, "drop the change"}
	switch c.State {
	case Ready:
		return []Choice{{"sluice land " + c.ID, "merge it"}, answer, reject}
	case Rejected:
		return []Choice{{retry, "build it afresh"}}
	case Draft, Building:
		return []Choice{{"sluice run " + c.ID, "go on with it"}}
	case Landed:
		return []Choice{}
	case Waiting, Parked:
	}
	hold := c.Holds()[0]
	switch hold.Kind {
	case NeedsApproval:
		return []Choice{{approve, "make it ready to land"}, answer, reject}
	case Unchanged:
		return []Choice{answer, {approve, "accept that nothing needs to change"}, reject}
	case BrokenBase:
		return []Choice{{retry, "judge it again, once you have fixed " + c.Target}, answer, reject}
	case Tampered:
		return []Choice{{approve, "go on, if that was your own doing"}, reject}
	case Question:
		return []Choice{answer, reject}
	case Limit:
	}
	choices := []Choice{{retry, "give it more attempts"}, answer}
	if effect := c.Overrulable(c.Task(hold.Task)); effect != "" {
		choices = append(choices, Choice{approve, effect})
	}
	return append(choices, reject)
}

// Overrulable says what a person's approval would set aside for a parked task, or "" if the
// work is not proved enough for that.
func (c *Change) Overrulable(t *Task) string {
	switch work := c.WorkOf(t); {
	case work == nil || work.Gate == nil:
		return ""
	case work.Gate.OK:
		return "accept it without the reviewer's OK"
	case work.Gate.Waivable() != nil:
		return "waive " + finding.Line(finding.Some(work.Gate.Waivable(), 3), 100)
	}
	return ""
}
