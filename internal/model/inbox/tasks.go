package inbox

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// Ledger renders how far a plan's tasks have come, for progress.md.
func Ledger(c *change.Change) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Progress · %s\n\nPlan: %s\nState: %s\n\n", finding.Line(c.Title, 200), c.Plan.Path, c.State)
	for _, t := range c.Plan.Earlier {
		fmt.Fprintf(&out, "- Task %s: complete (landed earlier)\n", t.ID)
	}
	for _, t := range c.Graph() {
		fmt.Fprintf(&out, "- Task %s: %s\n", t.ID, finding.Line(progress(t), 240))
	}
	if len(c.Remarks) > 0 {
		out.WriteString("\n## Minor (for the branch review)\n\n")
	}
	for _, remark := range c.Remarks {
		fmt.Fprintf(&out, "- %s\n", finding.Line(remark.String(), 600))
	}
	return out.String()
}

func progress(t *change.Task) string {
	switch {
	case t.Phase == change.Done && t.Manual:
		return "complete (by " + t.Covers[0].By + ")"
	case t.Phase == change.Done:
		review := "not reviewed by itself"
		if t.Review != nil && t.Review.OK {
			review = "review clean"
		}
		return fmt.Sprintf("complete (%s..%s, %s)", t.Base.Short(), t.Head.Short(), review)
	case t.Hold != nil:
		return string(t.Hold.Kind.State()) + " (" + t.Hold.Reason + ")"
	case t.Manual:
		return "open (for a person)"
	case t.Phase == change.Pending:
		return "open"
	}
	return "building (" + finding.Count(t.Attempts, "attempt") + ")"
}

// Comparison sets competing tasks side by side, as a Markdown table.
func Comparison(c *change.Change) string {
	var out strings.Builder
	out.WriteString("| Variant | Tried | Decision | Files | Seconds | Cost | Branch |\n|---|---|---|---|---|---|---|\n")
	cell := func(text string) string { return strings.ReplaceAll(finding.Line(text, 100), "|", `\|`) }
	for _, t := range c.Graph() {
		outcome, files := "not built", 0
		if t.Hold != nil {
			outcome = t.Hold.Reason
		}
		if t.Gate != nil {
			files = len(t.Gate.Code)
			outcome = cmp.Or(t.Notes, outcome)
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %d | %.0f | %s | %s |\n",
			t.ID, cell(t.Title), cell(outcome), files, t.Spent.Seconds, t.Spent.Cost(), c.VariantBranch(t))
	}
	return out.String()
}

// ReviewText renders the reviewers' joint verdict on a change, for review.md.
func ReviewText(c *change.Change) string {
	verdict := "KO"
	if c.Review().OK {
		verdict = "OK"
	}
	return fmt.Sprintf("# Review of %s at %s: %s\n\n%s\n", c.ID, c.Head().Short(), verdict, c.Review().Text)
}
