package inbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
)

func held(c *change.Change) (needs, parked []string) {
	for _, hold := range c.Holds() {
		item := hold.Reason + "\n" + hold.Detail
		switch hold.Kind {
		case change.NeedsApproval:
			needs = append(needs, c.ToApprove()...)
		case change.Variant:
			needs = append(needs, "Whether to take "+hold.Task)
		case change.Limit:
			parked = append(parked, item)
		default:
			needs = append(needs, item)
		}
	}
	if len(needs) == 0 && len(parked) > 0 {
		needs = []string{"What to do about what is parked, below"}
	}
	return needs, parked
}

// Decided returns what was decided without a person.
func Decided(c *change.Change) []string {
	var items []string
	for _, note := range c.Notes {
		items = append(items, note.Text)
	}
	if files := ignoredSources(c); len(files) > 0 {
		items = append(items, "Written by the builder and not committed, as git ignores them: "+finding.Some(files, 20))
	}
	if files := unplanned(c); len(files) > 0 {
		some := finding.Line(finding.Some(files, 12), 600)
		items = append(items, "Paths that were not planned, and count towards its color: "+some)
	}
	if review := c.Review(); review != nil && review.OK {
		for _, remark := range c.Remarks {
			items = append(items, "Let stand by the review. "+remark.String())
		}
	}
	for _, waiver := range c.Waivers() {
		if waiver.GrantedBy == "reviewer" {
			item := fmt.Sprintf("The reviewer waived %q: %s%s", waiver.Name, waiver.Reason, waiver.Covers())
			items = append(items, item)
		}
	}
	return items
}

func ignoredSources(c *change.Change) []string {
	all := change.IgnoredSources{}
	for _, t := range c.Tasks {
		maps.Copy(all, t.IgnoredSources)
	}
	return all.Described()
}

func unplanned(c *change.Change) []string {
	if c.Gate() == nil || len(c.Planned) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Gate().Code), func(file string) bool { return risk.Match(c.Planned, file) })
}

func offered(c *change.Change) []string {
	var items []string
	for _, offer := range c.Undecided() {
		items = append(items, fmt.Sprintf("%s: %s\n%s", offer.Name, offer.Title, offer.Why))
	}
	return items
}

func polish(c *change.Change) []string {
	var items []string
	for _, answer := range c.Closing().Answers {
		if answer.Polish {
			items = append(items, answer.Text)
		}
	}
	return items
}

func evidence(c *change.Change) []string {
	var items []string
	if c.Gate() != nil {
		items = gateEvidence(c.Gate())
	}
	for _, t := range c.Graph() {
		if t.Hold != nil && t.HasCommits() {
			items = append(items, fmt.Sprintf("The work of task %s: `git show %s`", t.ID, c.TaskRef(t)))
		}
	}
	if c.HasWork() {
		items = append(items, fmt.Sprintf("The diff: `git diff %s %s`", c.Base().Short(), c.Head().Short()))
	}
	return items
}

func gateEvidence(gate *proof.Report) []string {
	var items []string
	if gate.OK && gate.Color != risk.Green {
		items = append(items, "In short: "+gate.Strength())
	}
	if gate.OK && len(gate.Gained) > 0 {
		items = append(items, "Tests gained: "+finding.Line(finding.Some(gate.Gained, 8), 600))
		if gate.ShowsOnlyBuildFailure() {
			items = append(items,
				"Without the change those tests do not build or load, which does not show that they assert anything")
		}
	}
	if gate.OK && gate.Probe.Survived > 0 {
		items = append(items, "Faults that the tests miss\n"+strings.Join(gate.Probe.ShowSurvivors(), "\n"))
	}
	items = append(items, gate.Probe.Caveats()...)
	for _, special := range gate.SpecialCases {
		items = append(items, special.String()+", which stands elsewhere only in the new tests")
	}
	for _, line := range gate.LeftOut.Lines() {
		items = append(items, "Left out of the proof: "+line)
	}
	for _, line := range proof.ScenarioLines(gate.Scenarios, 50) {
		items = append(items, "Scenario "+line)
	}
	for _, failure := range gate.Failures {
		if failure.Private != "" {
			items = append(items, "The hidden tests, of which the builder is told nothing\n"+failure.Private)
		}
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
