package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// RefusedError says why a person's decision does not fit the change as it is.
type RefusedError struct{ Why string }

func (e RefusedError) Error() string { return e.Why }

// Decider is who decides, and on what.
type Decider struct {
	Person  string
	Channel string // how the decision came in
	// Task names the one task that is meant, or is "" for the whole change.
	Task string
}

// HoldsMeant returns the holds that a person's decision is about, or a RefusedError.
func (c *Change) HoldsMeant(d Decider) ([]Hold, error) {
	if !c.Open() {
		return nil, RefusedError{"it is " + string(c.State)}
	}
	if d.Task == "" {
		return c.Holds(), nil
	}
	holds := slices.DeleteFunc(c.Holds(), func(h Hold) bool { return h.Task != d.Task })
	if len(holds) == 0 {
		return nil, RefusedError{"it has no task " + d.Task + " that waits"}
	}
	return holds, nil
}

// Answered gives a builder a person's words, and fresh attempts. On a change that is proved, it asks for another pass.
type Answered struct {
	Decider
	Text string
}

func (e Answered) applyTo(c *Change) error {
	holds, err := c.HoldsMeant(e.Decider)
	if err != nil {
		return err
	}
	proved := c.Proved()
	if proved || len(holds) == 0 || c.Suspect != "" {
		holds = []Hold{{Task: c.ID}}
	}
	if len(holds) > 1 {
		return RefusedError{"several of its tasks wait, so name the one that you mean"}
	}
	hold := holds[0]
	t := c.Task(hold.Task)
	if hold.Kind == ForPerson {
		t.finishByHand(e.Person, fmt.Sprintf("On %q, a person said: %s", t.Title, e.Text))
		return nil
	}
	answer := Answer{Text: e.Text, Polish: proved}
	if hold.Kind == Question || hold.Kind == Incident {
		answer.Question = finding.Tail(hold.Detail, 2000)
	}
	c.restart(t)
	c.toBuilder(t)
	t.Answers = append(t.Answers, answer)
	t.Reviews = nil
	if proved {
		t.Feedback = Feedback{}
		c.setHead(t, t.Head)
	}
	return nil
}

// finishByHand marks a task for a person as done, with what they have to tell the tasks after it.
func (t *Task) finishByHand(person, notes string) {
	t.finish()
	t.Notes = notes
	for i := range t.Covers {
		t.Covers[i].By = person
	}
}

// Approved is a person's yes to what a change waits for. It stands for this head only.
type Approved struct {
	Decider
	// Pruned holds the commits with refused work that git no longer has.
	Pruned []git.ID
}

func (e Approved) applyTo(c *Change) error {
	holds, err := c.HoldsMeant(e.Decider)
	if err != nil {
		return err
	}
	if len(holds) == 0 {
		return RefusedError{"it is " + string(c.State) + " and waits for nobody"}
	}
	for _, hold := range holds {
		if why := c.whyNotApprovable(hold); why != "" {
			return RefusedError{why}
		}
	}
	for _, hold := range holds {
		e.lift(c, hold)
	}
	return nil
}

// whyNotApprovable says why a yes cannot lift a hold, or returns "".
func (c *Change) whyNotApprovable(hold Hold) string {
	t := c.Task(hold.Task)
	switch {
	case hold.Kind == Refused && !t.Refused.Admissible():
		return "it holds one of your own secrets, and only you can commit those"
	case slices.Contains([]HoldKind{Tampered, Incident, NeedsApproval, Refused, ForPerson}, hold.Kind):
		return ""
	case c.Recipe.Ending == CommitOnApproval:
		return "there is no valid draft: " + hold.Reason
	case c.foundNothingToChange(t, hold):
		return ""
	case hold.Kind == Limit && c.Color == risk.Red && t.Passed() && t.Review == nil:
		return "it is red, and a seat of its panel has not spoken"
	case hold.Kind != Limit || t.Overrulable() == "":
		return "it has not passed the proof: " + hold.Reason
	}
	return ""
}

// foundNothingToChange reports whether a hold comes from a builder that changed nothing, or has explained why.
func (c *Change) foundNothingToChange(t *Task, hold Hold) bool {
	explained := hold.Kind == Question && c.IsClosing(t) && !t.HasCommits() && t.ToldUnchanged
	return hold.Kind == Unchanged || explained
}

func (e Approved) lift(c *Change, hold Hold) {
	t := c.Task(hold.Task)
	switch {
	case hold.Kind == Tampered:
		c.note(fmt.Sprintf("%s let it go on after this: %s", e.Person, c.Suspect))
		c.Suspect = ""
	case hold.Kind == Incident:
		t.Answers = []Answer{{Question: hold.Detail, Text: "Fix it."}}
		c.restart(c.Tasks...)
	case hold.Kind == NeedsApproval:
		e.sign(c)
	case hold.Kind == Refused:
		c.admit(t, e.Person, t.Uncut != "" && !slices.Contains(e.Pruned, t.Uncut))
	case hold.Kind == ForPerson:
		t.finishByHand(e.Person, "")
	case hold.Kind == Unchanged && !c.IsClosing(t):
		t.finish()
		c.note(fmt.Sprintf("%s accepted that task %s needed no change", e.Person, t.ID))
	default:
		e.overrule(c, t, hold)
	}
}

// overrule lets a task go on without what its gate or its reviewers asked for.
func (e Approved) overrule(c *Change, t *Task, hold Hold) {
	switch {
	case c.foundNothingToChange(t, hold):
		e.waive(c, t, "nothing needed to change", proof.GainedWaiver)
		t.Review = &Review{} // there is no diff to read
	case !t.Passed():
		e.waive(c, t, "waived after the last attempt", t.Gate.Waivable()...)
	default:
		t.Review = cmp.Or(t.Review, &Review{})
		if c.IsClosing(t) {
			e.sign(c, "it goes without the reviewer's OK")
		}
	}
	t.Hold = nil
	c.toGate(t)
}

// waive grants waivers, and has the gate judge the head again with them.
func (e Approved) waive(c *Change, t *Task, reason string, names ...string) {
	for _, name := range names {
		c.putWaiver(proof.Waiver{Name: name, Reason: reason, GrantedBy: e.Person, Channel: e.Channel})
	}
	t.Gate = nil
}

func (e Approved) sign(c *Change, besides ...string) {
	c.Approval = &proof.Approval{
		By: e.Person, At: c.second(), Channel: e.Channel, Hash: c.Hash, Base: c.Base(), Commit: c.Head(),
		For: append(besides, c.ToApprove()...),
	}
}

// VariantChosen ends all competing tasks. Head holds what is kept of the chosen one.
type VariantChosen struct{ Head git.ID }

func (e VariantChosen) applyTo(c *Change) error {
	for _, t := range c.Graph() {
		t.finish()
	}
	closing := c.Closing()
	closing.Hold = nil
	c.skipPlanner(closing)
	c.setHead(closing, e.Head)
	closing.AttemptBase = e.Head
	return nil
}

// Dropped rejects a change.
type Dropped struct {
	Decider
	Reason string
}

func (e Dropped) applyTo(c *Change) error {
	if _, err := c.HoldsMeant(e.Decider); err != nil {
		return err
	}
	c.enter(Rejected, strings.TrimSuffix("rejected by "+e.Person+": "+finding.Line(e.Reason, 160), ": "))
	return nil
}
