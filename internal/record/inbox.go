package record

import (
	"fmt"
	"strings"

	"sluice/internal/finding"
)

// InboxText renders what a person needs to know about the change, as Markdown. Agents' text is
// quoted, so that it cannot pass for Sluice's.
func (c *Change) InboxText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Decision Inbox · %s · %s\n\nColor %s · type %s · state %s · %s · cost %s\n",
		c.ID, finding.Line(c.Title, 200), c.Color, c.Type, c.State, finding.Count(c.Attempts(), "attempt"), c.Usage.Cost())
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
	section("Needs your decision", true, needs)
	section("Decided without you", true, c.Decided())
	section("Parked", true, parked)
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
		case Limit:
			parked = append(parked, item)
		case Question, Unchanged, BrokenBase, Tampered, ForPerson:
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
	if c.Review != nil && c.Review.OK && c.Review.Text != "" {
		items = append(items, "The reviewer said OK\n"+finding.Tail(c.Review.Text, 1500))
	}
	if c.Head != c.Base {
		items = append(items, fmt.Sprintf("The diff: `git diff %s %s`", c.Base.Short(), c.Head.Short()))
	}
	return items
}
