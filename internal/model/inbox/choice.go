package inbox

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/format/plan"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
)

// Choice is a way for a person to move a change on.
type Choice struct {
	Command string `json:"command"`
	Effect  string `json:"effect"`
	// Verb is the command's name, and Target the change, task or offer that it names.
	Verb   string `json:"-"`
	Target string `json:"-"`
}

func choice(verb, target, effect string) Choice {
	return Choice{Command: "sluice " + verb + " " + target, Effect: effect, Verb: verb, Target: target}
}

func answer(target, effect string) Choice {
	answering := choice("answer", target, effect)
	answering.Command += ` "…"`
	return answering
}

func retry(id, effect string) Choice {
	return Choice{Command: "sluice run --retry " + id, Effect: effect, Verb: "run", Target: id}
}

const tellBuilder = "tell the builder what to do"

// Choices returns the commands that move a change on, the likeliest first.
func Choices(c *change.Change) []Choice { return append(ownChoices(c), OfferChoices(c)...) }

// FirstCommand returns the likeliest command that moves a change on, or "".
func FirstCommand(c *change.Change) string {
	if choices := Choices(c); len(choices) > 0 {
		return choices[0].Command
	}
	return ""
}

func ownChoices(c *change.Change) []Choice {
	reject := choice("reject", c.ID, "drop the change")
	switch c.State {
	case change.Ready:
		return []Choice{choice("land", c.ID, "merge it into "+c.Target), answer(c.ID, tellBuilder), reject}
	case change.Rejected:
		return []Choice{retry(c.ID, "build it afresh")}
	case change.Draft, change.Building:
		return []Choice{choice("run", c.ID, "go on with it")}
	case change.Waiting, change.Parked:
		return append(waysToLift(c), reject)
	default:
		return draftedPlans(c)
	}
}

func waysToLift(c *change.Change) []Choice {
	holds := c.Holds()
	var variants, ways []Choice
	for _, hold := range holds {
		target := c.ID
		if len(holds) > 1 || hold.Kind == change.Variant {
			target += "/" + hold.Task
		}
		if hold.Kind == change.Variant {
			variants = append(variants, choice("approve", target, "choose: "+finding.Line(hold.Detail, 100)))
		}
		for _, way := range waysToLiftOne(c, hold, target) {
			if !slices.Contains(ways, way) {
				ways = append(ways, way)
			}
		}
	}
	if len(variants) > 0 {
		return variants
	}
	return ways
}

// waysToLiftOne returns the ways to lift one hold. target is what the commands name.
func waysToLiftOne(c *change.Change, hold change.Hold, target string) []Choice {
	approve := func(effect string) Choice { return choice("approve", target, effect) }
	tell, t := answer(target, tellBuilder), c.Task(hold.Task)
	switch {
	case hold.Kind == change.NeedsApproval && c.Recipe.Ending == change.CommitOnApproval:
		return []Choice{approve("commit the drafts"), answer(target, "have them changed")}
	case hold.Kind != change.Tampered && c.MethodOf(t).ByPlanner:
		return []Choice{answer(target, "tell the planner what to do")}
	}
	switch hold.Kind {
	case change.ForPerson:
		return []Choice{
			approve("say that you have done it"),
			answer(target, "give your decision, or say what is wrong"),
		}
	case change.NeedsApproval:
		return []Choice{approve("make it ready to land on " + c.Target), tell}
	case change.Unchanged:
		return []Choice{tell, approve("accept that nothing needs to change")}
	case change.BrokenBase:
		return append(waysToMendBase(c, t), tell)
	case change.Tampered:
		return []Choice{approve("go on, if that was your own doing")}
	case change.Incident:
		return []Choice{approve("have the next run build a fix"), tell}
	case change.Refused:
		if t.Refused.Admissible() {
			return []Choice{tell, approve("let it into the history, if it is made up or meant")}
		}
		return []Choice{tell}
	case change.Question:
		return []Choice{tell}
	case change.Limit, change.Variant:
	}
	ways := []Choice{retry(c.ID, "give it more attempts"), tell}
	effect := t.Overrulable()
	if effect != "" {
		ways = append(ways, approve(effect))
	}
	return ways
}

func waysToMendBase(c *change.Change, t *change.Task) []Choice {
	ways := []Choice{retry(c.ID, "judge it again, once you have fixed "+c.Target)}
	if t.Gate != nil && slices.ContainsFunc(t.Gate.Failures, func(f proof.Failure) bool { return f.Adoptable }) {
		command := "sluice adopt && sluice run --retry " + c.ID
		ways = append(ways, Choice{Command: command, Effect: "go on without those tests", Verb: "run", Target: c.ID})
	}
	return ways
}

// draftedPlans returns the commands that run the plans among drafts that were approved.
func draftedPlans(c *change.Change) []Choice {
	choices := []Choice{}
	if c.Recipe.Closing.Rules != change.DraftRules || c.Gate() == nil {
		return choices
	}
	for _, file := range c.Gate().Code {
		if strings.HasPrefix(file, plan.ProposalsDir+"/") {
			choices = append(choices, choice("run", shell.Quote(file), "build the plan"))
		}
	}
	return choices
}

// OfferChoices returns the commands that decide on the open offers of a change that was not dropped.
func OfferChoices(c *change.Change) []Choice {
	if c.State == change.Rejected {
		return nil
	}
	var choices []Choice
	for _, offer := range c.Undecided() {
		target := c.ID + "/" + offer.Name
		effect := fmt.Sprintf("record on the board: %s — %s", offer.Title, finding.Line(offer.Why, 200))
		choices = append(choices, choice("approve", target, effect), choice("reject", target, "leave it unrecorded"))
	}
	return choices
}
