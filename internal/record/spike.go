package record

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/internal/finding"
)

// DecisionRecords matches the one kind of file that a spike lands.
const DecisionRecords = "docs/adr/*.md"

// VariantBranch returns the branch that keeps a variant's work.
func (c *Change) VariantBranch(t *Task) string { return c.Branch() + "-" + t.ID }

// Comparison sets a spike's variants side by side, as a Markdown table.
func (c *Change) Comparison() string {
	var out strings.Builder
	out.WriteString("| Variant | Tried | Decision | Files | Seconds | Cost | Branch |\n|---|---|---|---|---|---|---|\n")
	cell := func(text string) string { return strings.ReplaceAll(finding.Line(text, 100), "|", `\|`) }
	for _, t := range c.Graph() {
		outcome, files := "not built", 0
		if t.Hold != nil {
			outcome = t.Hold.Reason
		}
		if t.Work != nil && t.Work.Gate != nil {
			files = len(t.Work.Gate.Code)
			outcome = cmp.Or(t.Notes, outcome)
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %d | %.0f | %s | %s |\n", t.ID, cell(t.Title), cell(outcome), files, t.Spent.Seconds, t.Spent.Cost(), c.VariantBranch(t))
	}
	return out.String()
}
