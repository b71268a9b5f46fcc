// Package inbox words a change for a person: what it waits for, what was decided without them, and how to go on.
package inbox

import (
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// Text renders what a person needs to know about a change, as Markdown.
func Text(c *change.Change) string {
	var out page
	fmt.Fprintf(&out, "# Decision Inbox · %s · %s\n\n", c.ID, finding.Line(c.Title, 200))
	fmt.Fprintf(&out, "Color %s · type %s · state %s · %s · cost %s\n",
		c.Color, c.Type, c.Shown(), finding.Count(c.Attempts(), "attempt"), c.Usage.Cost())
	if why := c.WhyColor(); why != "" {
		fmt.Fprintf(&out, "It is %s, as %s.\n", c.Color, finding.Line(why, 200))
	}
	if review := c.Review(); review != nil && review.OK && review.Text != "" {
		out.section("How it works", []string{"From the review\n" + finding.Head(review.Text, 1500)})
	}
	if c.Recipe.Competing {
		out.WriteString("\n## Variants\n\n" + Comparison(c))
	}
	needs, parked := held(c)
	out.section("Needs your decision", orNothing(needs))
	out.section("Decided without you", orNothing(Decided(c)))
	out.section("Offered for the board's decisions", offered(c))
	out.section("Parked", orNothing(parked))
	if gate := c.Gate(); gate != nil {
		out.section("Security exceptions this change adds", gate.Exceptions)
		out.section("Known debt", counted(gate.Owing))
		out.section("Known debt paid", counted(gate.Paid))
	}
	out.section("Polish", polish(c))
	out.section("Evidence", evidence(c))
	var next []string
	for _, choice := range Choices(c) {
		next = append(next, fmt.Sprintf("`%s`: %s", choice.Command, choice.Effect))
	}
	out.section("Next", next)
	return out.String()
}

type page struct{ strings.Builder }

// section lists items, if there are any. All but an item's first line is quoted, so that an agent's text cannot
// pass for Sluice's.
func (p *page) section(title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(p, "\n## %s\n", title)
	}
	for _, item := range items {
		first, rest, _ := strings.Cut(finding.Plain(item), "\n")
		fmt.Fprintf(p, "- %s\n", first)
		for line := range strings.Lines(strings.TrimSpace(rest)) {
			fmt.Fprintf(p, "  > %s\n", strings.TrimRight(line, "\n"))
		}
	}
}

func orNothing(items []string) []string {
	if len(items) == 0 {
		return []string{"Nothing."}
	}
	return items
}

// NeedsPerson reports whether a change belongs in the inbox. One task may wait while the others build, but
// competing tasks are for comparing, so those wait for the last.
func NeedsPerson(c *change.Change) bool {
	waits := len(c.Holds()) > 0 && (!c.Active() || !c.Recipe.Competing)
	return waits || len(OfferChoices(c)) > 0
}
