package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/risk"
)

// InboxText renders what a person needs to know about the change, as Markdown. Agents' text is
// quoted, so that it cannot pass for Sluice's.
func (c *Change) InboxText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Decision Inbox · %s · %s\n\nColor %s · type %s · state %s · %s · cost %s\n",
		c.ID, finding.Line(c.Title, 200), c.Color, c.Type, c.Shown(), finding.Count(c.Attempts(), "attempt"), c.Usage.Cost())
	if why := c.WhyColor(); why != "" {
		fmt.Fprintf(&out, "It is %s, as %s.\n", c.Color, finding.Line(why, 200))
	}
	section := func(title string, always bool, items []string) {
		if len(items) == 0 && always {
			items = []string{"Nothing."}
		}
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n## %s\n", title)
		}
		for _, item := range items {
			first, rest, _ := strings.Cut(finding.Plain(item), "\n")
			fmt.Fprintf(&out, "- %s\n", first)
			for line := range strings.Lines(strings.TrimSpace(rest)) {
				fmt.Fprintf(&out, "  > %s\n", strings.TrimRight(line, "\n"))
			}
		}
	}
	needs, parked := c.heldItems()
	if len(needs) == 0 && len(parked) > 0 {
		needs = []string{"What to do about what is parked, below"}
	}
	if c.Review != nil && c.Review.OK && c.Review.Text != "" {
		section("How it works", false, []string{"From the review\n" + finding.Head(c.Review.Text, 1500)})
	}
	if c.Origin == FromSpike {
		out.WriteString("\n## Variants\n\n" + c.Comparison())
	}
	section("Needs your decision", true, needs)
	section("Decided without you", true, c.Decided())
	var offered []string
	for i, offer := range c.Offers {
		if offer.Open() {
			offered = append(offered, fmt.Sprintf("%s: %s\n%s", OfferName(i), offer.Title, offer.Why))
		}
	}
	section("Offered for the board's decisions", false, offered)
	section("Parked", true, parked)
	if gate := c.Gate; gate != nil {
		section("Security exceptions this change adds", false, gate.Exceptions)
		section("Known debt", false, counted(gate.Owing))
		section("Known debt paid", false, counted(gate.Paid))
	}
	var polish []string
	for _, answer := range c.Closing().Answers {
		if answer.Polish {
			polish = append(polish, answer.Text)
		}
	}
	section("Polish", false, polish)
	section("Evidence", false, c.evidence())
	var choices []string
	for _, choice := range c.Choices() {
		choices = append(choices, fmt.Sprintf("`%s`: %s", choice.Command, choice.Effect))
	}
	section("Next", false, choices)
	return out.String()
}

func (c *Change) heldItems() (needs, parked []string) {
	for _, hold := range c.Holds() {
		item := hold.Reason + "\n" + hold.Detail
		switch hold.Kind {
		case NeedsApproval:
			needs = append(needs, c.ToApprove()...)
		case Variant:
			needs = append(needs, "Whether to take "+hold.Task)
		case Limit:
			parked = append(parked, item)
		case Question, Unchanged, BrokenBase, Tampered, ForPerson, Incident, Refused:
			needs = append(needs, item)
		}
	}
	return needs, parked
}

// Decided returns what was settled without a person.
func (c *Change) Decided() []string {
	var items []string
	for _, note := range c.Inbox {
		items = append(items, note.Text)
	}
	if note := c.ignoredNote(); note != "" {
		items = append(items, note)
	}
	if c.Gate != nil && len(c.Planned) > 0 {
		if others := slices.DeleteFunc(slices.Clone(c.Gate.Code), func(file string) bool { return risk.Match(c.Planned, file) }); len(others) > 0 {
			items = append(items, "Paths that were not planned, and count towards its color: "+finding.Line(finding.Some(others, 12), 600))
		}
	}
	if c.Review != nil && c.Review.OK {
		for _, remark := range c.Remarks {
			items = append(items, "Let stand by the review. "+remark.String())
		}
	}
	for _, waiver := range c.Waivers() {
		if waiver.GrantedBy == "reviewer" {
			items = append(items, fmt.Sprintf("The reviewer waived %q: %s", waiver.Name, waiver.Reason))
		}
	}
	return items
}

func (c *Change) evidence() []string {
	var items []string
	if c.Gate != nil && c.Gate.OK && len(c.Gate.Gained) > 0 {
		items = append(items, "Tests gained: "+finding.Line(finding.Some(c.Gate.Gained, 8), 600))
		if c.Gate.BuildOnly {
			items = append(items, "Without the change those tests do not build or load, which does not show that they assert anything")
		}
	}
	if c.Gate != nil {
		if c.Gate.OK && c.Gate.Untraced {
			items = append(items, "No test is named after the requirement or its scenarios, so nothing shows that they were run")
		}
		for _, failure := range c.Gate.Failures {
			if failure.Private != "" {
				items = append(items, "The hidden tests, of which the builder is told nothing\n"+failure.Private)
			}
		}
	}
	for _, t := range c.Graph() {
		if t.Hold != nil && t.Work != nil && t.Work.Head != t.Work.Base {
			items = append(items, fmt.Sprintf("The work of task %s: `git show %s`", t.ID, c.TaskRef(t)))
		}
	}
	if c.Head != c.Base {
		items = append(items, fmt.Sprintf("The diff: `git diff %s %s`", c.Base.Short(), c.Head.Short()))
	}
	return items
}

func counted(byCheck map[string]int) []string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(byCheck)) {
		items = append(items, name+": "+finding.Count(byCheck[name], "finding"))
	}
	return items
}
