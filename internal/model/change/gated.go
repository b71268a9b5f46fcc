package change

import (
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// Gated is a gate's report on a task's head.
type Gated struct {
	Report *proof.Report
	// Decision is what one of several competing tasks came to. If it passed, it then waits to be chosen.
	Decision string
}

func (o Gated) applyTo(c *Change, t *Task) {
	report := o.Report
	t.Gate = report
	if c.IsClosing(t) {
		c.Color = report.Color // it has seen the whole change
	} else {
		c.Color = risk.Highest(c.Color, report.Color)
	}
	for _, test := range report.Flaky {
		c.note("Flaky, as it failed once and passed when run again: " + test)
	}
	for _, advice := range report.Advice {
		c.note(advice)
	}
	if !report.OK {
		c.failGate(t, report)
		return
	}
	c.explain("")
	c.tellOfIgnored(t)
	if o.Decision != "" {
		t.Notes = o.Decision
		t.hold(Variant, "a variant is there to choose", o.Decision)
	}
}

// failGate sends the work back, or holds it where a builder could not mend it.
func (c *Change) failGate(t *Task, report *proof.Report) {
	feedback := Feedback{Text: report.Explain()}
	switch {
	case len(report.Refused) > 0:
		c.toBuilder(t)
		t.Feedback = feedback
		t.Refused, t.Uncut = report.Refused, t.Head
		c.holdRefused(t)
	case report.Stuck() || c.isPersonsEdit(t, report):
		c.toBuilder(t)
		t.Feedback = feedback
		t.hold(BrokenBase, report.Summary(), feedback.Text)
	case len(t.Ignored) > 0:
		t.ToldIgnored = len(t.IgnoredSources) > 0
		feedback.Text += "\n\n" + t.explainIgnored()
		c.sendBack(t, report.Summary(), feedback)
	default:
		c.sendBack(t, report.Summary(), feedback)
	}
}

// isPersonsEdit reports whether Guard refused what a person put on the branch. A builder would undo that.
func (c *Change) isPersonsEdit(t *Task, report *proof.Report) bool {
	byPerson := t.Head == t.AttemptBase && len(c.Graph()) == 0 && c.TesterFiles == nil
	return byPerson && report.Failures[0].Rule == proof.Guard
}
