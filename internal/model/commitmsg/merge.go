package commitmsg

import (
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/model/proof"
)

// Merge carries a change's record into git. Each foreign text is one line, so that none
// can add a trailer.
func (m Messages) Merge() string {
	c := m.change
	var out strings.Builder
	subject := fmt.Sprintf("sluice(%s): %s", c.ID, finding.Line(c.Title, 120))
	width := 300
	if m.conventional {
		subject, width = m.conventionalSubject(c.Title), 85 // their checkers allow 100 characters a line
	}
	line := func(label, text string) { fmt.Fprintf(&out, "%s: %s\n", label, finding.Line(text, width)) }
	list := func(label string, items []string) {
		const most = 8
		if len(items) > 0 {
			fmt.Fprintf(&out, "%s:\n", label)
		}
		for _, item := range items[:min(len(items), most)] {
			fmt.Fprintf(&out, "  - %s\n", finding.Line(item, min(width, 200)))
		}
		if len(items) > most {
			fmt.Fprintf(&out, "  - and %d more\n", len(items)-most)
		}
	}
	out.WriteString(subject + "\n\n")
	line("Color", fmt.Sprintf("%s · type %s · %s", c.Color, c.Type, finding.Count(c.Attempts(), "attempt")))
	line("Proof", fmt.Sprintf("%s, of commit %s", proof.Path(c.ID), c.Head().Short()))
	line("Evidence", c.Gate().Strength())
	var tasks []string
	for _, t := range c.Graph() {
		tasks = append(tasks, t.ID+" "+t.Title)
	}
	list("Tasks", tasks)
	list("Tests gained", c.Gate().Gained)
	list("Scenarios", proof.ScenarioLines(c.Gate().Scenarios, len(c.Gate().Scenarios)))
	writeSurvivors(&out, c.Gate().Probe, width)
	list("Not shown", c.Gate().Probe.Caveats())
	list("Left out of the proof", c.Gate().LeftOut.Lines())
	line("Reviewer", verdicts(c))
	var waivers []string
	for _, w := range c.Waivers() {
		waivers = append(waivers, fmt.Sprintf("%s, granted by %s: %s%s", w.Name, w.GrantedBy, w.Reason, w.Covers()))
	}
	list("Waivers", waivers)
	a := c.Approval
	if a != nil {
		list(fmt.Sprintf("Approved by %s on %s (%s)", a.By, a.At.Format("2006-01-02"), a.Channel), a.For)
	}
	list("Security exceptions", c.Gate().Exceptions)
	list("Decided without a person", inbox.Decided(c))
	calls := finding.Count(c.Usage.Calls, "agent call")
	line("Usage", fmt.Sprintf("%s · %d tokens in, %d cached, %d out · cost %s",
		calls, c.Usage.TokensIn, c.Usage.TokensCache, c.Usage.TokensOut, c.Usage.Cost()))
	out.WriteString("\n")
	out.WriteString(m.trailers())
	return out.String()
}

func writeSurvivors(out *strings.Builder, probe proof.Probe, width int) {
	if probe.Survived == 0 {
		return
	}
	out.WriteString("Faults that the tests miss:\n")
	for line := range strings.Lines(strings.Join(probe.ShowSurvivors(), "\n")) {
		fmt.Fprintf(out, "  %s\n", finding.Line(line, width))
	}
}

func verdicts(c *change.Change) string {
	if len(c.Verdicts) == 0 {
		return "none"
	}
	var words []string
	for _, v := range c.Verdicts {
		words = append(words, v.Verdict)
	}
	return strings.Join(words, ", ")
}
