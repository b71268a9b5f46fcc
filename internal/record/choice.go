package record

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/proc"
)

// Choice is a way for a person to move a change on.
type Choice struct {
	Command string `json:"command"`
	Effect  string `json:"effect"`
}

// Choices returns the commands that move the change on, the likeliest first.
func (c *Change) Choices() []Choice { return append(c.ownChoices(), c.OfferChoices()...) }

func (c *Change) ownChoices() []Choice {
	approve, retry := "sluice approve "+c.ID, "sluice run --retry "+c.ID
	answer := Choice{fmt.Sprintf(`sluice answer %s "…"`, c.ID), "tell the builder what to do"}
	reject := Choice{"sluice reject " + c.ID, "drop the change"}
	switch c.State {
	case Ready:
		return []Choice{{"sluice land " + c.ID, "merge it into " + c.Target}, answer, reject}
	case Rejected:
		return []Choice{{retry, "build it afresh"}}
	case Draft, Building:
		return []Choice{{"sluice run " + c.ID, "go on with it"}}
	case Landed, Released, RolledBack:
		return c.drafted()
	case Waiting, Parked:
	}
	holds := c.Holds()
	var variants []Choice
	for _, hold := range holds {
		if hold.Kind == Variant {
			variants = append(variants, Choice{approve + "/" + hold.Task, "choose: " + finding.Line(hold.Detail, 100)})
		}
	}
	if len(variants) > 0 {
		return append(variants, reject)
	}
	var choices []Choice
	for _, hold := range holds {
		target := c.ID
		if len(holds) > 1 {
			target += "/" + hold.Task
		}
		for _, choice := range c.choicesFor(hold, target) {
			if !slices.Contains(choices, choice) {
				choices = append(choices, choice)
			}
		}
	}
	return append(choices, reject)
}

// choicesFor returns the ways to lift one hold. target is what the commands name.
func (c *Change) choicesFor(hold Hold, target string) []Choice {
	approve, retry := "sluice approve "+target, "sluice run --retry "+c.ID
	answer := Choice{fmt.Sprintf(`sluice answer %s "…"`, target), "tell the builder what to do"}
	switch {
	case c.Origin == FromGoal && hold.Kind == NeedsApproval:
		return []Choice{{approve, "commit the drafts"}, {answer.Command, "have them changed"}}
	case c.Origin == FromGoal && hold.Kind != Tampered:
		return []Choice{{answer.Command, "tell the planner what to do"}}
	}
	switch hold.Kind {
	case ForPerson:
		return []Choice{{approve, "say that you have done it"}, {answer.Command, "give your decision, or say what is wrong"}}
	case NeedsApproval:
		return []Choice{{approve, "make it ready to land on " + c.Target}, answer}
	case Unchanged:
		return []Choice{answer, {approve, "accept that nothing needs to change"}}
	case BrokenBase:
		return []Choice{{retry, "judge it again, once you have fixed " + c.Target}, answer}
	case Tampered:
		return []Choice{{approve, "go on, if that was your own doing"}}
	case Incident:
		return []Choice{{approve, "have the next run build a fix"}, answer}
	case Refused:
		if c.Task(hold.Task).Refused.Admissible() {
			return []Choice{answer, {approve, "let it into the history, if it is made up or meant"}}
		}
		return []Choice{answer}
	case Question:
		return []Choice{answer}
	case Limit, Variant:
	}
	choices := []Choice{{retry, "give it more attempts"}, answer}
	if effect := c.Overrulable(c.Task(hold.Task)); effect != "" {
		choices = append(choices, Choice{approve, effect})
	}
	return choices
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

// drafted returns the commands that run the plans of an approved proposal.
func (c *Change) drafted() []Choice {
	choices := []Choice{}
	if c.Origin == FromGoal && c.Gate != nil {
		for _, file := range c.Gate.Code {
			if strings.HasPrefix(file, PlansDir+"/") {
				choices = append(choices, Choice{"sluice run " + proc.Quote(file), "build the plan"})
			}
		}
	}
	return choices
}

// PlansDir is where a planner puts its plans.
const PlansDir = "plans"
