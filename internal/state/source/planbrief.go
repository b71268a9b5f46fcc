package source

import (
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// briefsFile is where a call about a plan as a whole finds the briefs of its tasks.
const briefsFile = ".sluice/job/briefs.md"

// Brief gives a task its own brief and nothing of the others'. The closing task works on them all.
func (plans) Brief(v *project.View, c *change.Change, t *change.Task) (Brief, error) {
	brief := Brief{OfPlan: true, Text: t.Brief, Goal: c.Plan.Goal, Constraints: c.Plan.Constraints}
	if c.IsClosing(t) {
		built := c.AgentTasks()
		brief.Files = map[string]string{briefsFile: allBriefs(c)}
		if len(built) != 1 {
			brief.Text = fmt.Sprintf("The plan's %s are built and integrated on this branch. Their briefs are in %s.",
				finding.Count(len(built), "task"), briefsFile)
			return brief, nil
		}
		t = built[0]
		brief.Text = t.Title + "\n\n" + t.Brief
		brief.EarlierAnswers = t.Answers
	}
	for _, id := range t.Requirements {
		if r := v.Spec().Get(id); r != nil {
			brief.Text += fmt.Sprintf("\n\n### %s: %s\n\n%s", r.ID, r.Title, r.Text)
			brief.Gherkin = append(brief.Gherkin, r.Gherkin()...)
		}
	}
	return brief, nil
}

func allBriefs(c *change.Change) string {
	var briefs strings.Builder
	for _, t := range c.Graph() {
		fmt.Fprintf(&briefs, "# Task %s: %s\n\n%s\n\n", t.ID, t.Title, t.Brief)
		if len(t.Requirements) > 0 {
			fmt.Fprintf(&briefs, "Delivers %s, as %s has it.\n\n", strings.Join(t.Requirements, ", "), spec.TextFile)
		}
	}
	return briefs.String()
}
