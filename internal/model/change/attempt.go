package change

import (
	"cmp"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/proof"
)

// Attempt is what came of a call of a builder or a tester. Its work is kept, however the call ended.
type Attempt struct {
	Builder      config.Agent
	Commit, Tree git.ID
	// Session is the conversation that it leaves, or nil if there is none worth taking up.
	Session *Session
	// AnswersSeen is how many answers its prompt held.
	AnswersSeen int
	Handoff     Handoff
	LeftOut     LeftOut

	End AttemptEnd
	// Reason is one line on an attempt that Failed or Asked, and Feedback what the next one is told of a failure.
	Reason, Feedback string
	// TesterFiles holds what a tester wrote.
	TesterFiles map[string]git.ID
}

// AttemptEnd is how an attempt ended.
type AttemptEnd int

// Ends of an attempt.
const (
	Finished       AttemptEnd = iota // there is work to judge
	WroteTests                       // a tester has finished
	CutOff                           // through no fault of the agent, so that it costs no attempt
	Failed                           // the builder is to try again
	Asked                            // it needs a person's word
	BrokeGuard                       // a secret or a stray file was taken out of its work
	ChangedNothing                   // its files are those of the base
)

// Handoff is what a builder said at the end of its call.
type Handoff struct {
	Report    string
	Concerned bool
	// Next is for the tasks after it. NotDone and Decided are for a person.
	Next, NotDone, Decided string
	Waivers                []proof.Waiver
	Offers                 []Offer
	// Covers holds its mappings of scenarios to tests.
	Covers []string
}

// Repeats reports whether an attempt brings files that were refused before, and no new waiver or mapping.
func (c *Change) Repeats(t *Task, a Attempt) bool {
	asksAnew := slices.ContainsFunc(a.Handoff.Waivers, func(w proof.Waiver) bool { return !c.wasRequested(w) })
	return a.End == Finished && slices.Contains(t.Trees, a.Tree) && !asksAnew && !c.mapsAnew(a.Handoff)
}

func (a Attempt) applyTo(c *Change, t *Task) {
	before, sentBackFor, repeats := t.Work, c.Reason, c.Repeats(t, a)
	a.keepWork(c, t)
	if a.End == CutOff {
		// What the builder had worked out is not paid for again. Any other attempt starts afresh.
		t.Session, t.FinishedSession = a.Session, nil
		return
	}
	t.Session, t.FinishedSession = nil, a.Session
	t.Attempts++
	t.AnswersSeen = a.AnswersSeen
	c.Mappings = proof.WithMappings(c.Mappings, a.Handoff.Covers)
	t.Report = a.Handoff.Report
	t.Notes = a.Handoff.Next
	t.Concerned = a.Handoff.Concerned
	c.explain("")
	c.requestWaivers(a.Handoff.Waivers)
	switch {
	case a.End == Failed:
		c.sendBack(t, a.Reason, Feedback{Text: a.Feedback})
	case a.End == Asked:
		t.hold(Question, a.Reason, t.Report)
	case a.End == BrokeGuard:
		c.sendBackRefused(t, a.LeftOut)
	case a.End == WroteTests:
		c.takeTests(t, a.TesterFiles)
	case a.End == ChangedNothing:
		c.sendBackUnchanged(t)
	case repeats:
		if a.Commit == before.Head {
			t.Gate, t.Review = before.Gate, before.Review // they stand, for a person to overrule
		}
		why := cmp.Or(sentBackFor, "they were refused before")
		t.hold(Limit, "the builder came back with the same files; "+why, t.Feedback.String())
	default:
		c.noteHandoff(t, a.Handoff)
		t.Trees = append(t.Trees, a.Tree)
		c.toGate(t)
	}
}

func (a Attempt) keepWork(c *Change, t *Task) {
	reviews := t.Reviews // reviewers look at the fix of what they objected to
	c.setHead(t, a.Commit)
	t.Reviews = reviews
	t.Builder = a.Builder
	t.Ignored = a.LeftOut.Ignored
	t.IgnoredSources = a.LeftOut.IgnoredSources
	if len(a.LeftOut.Refused) > 0 {
		c.note("Guard took this out of the builder's work: " + a.LeftOut.Refused.String())
	}
}

// takeTests keeps what the tester wrote from being changed, and hands over to the builder.
func (c *Change) takeTests(t *Task, files map[string]git.ID) {
	if len(files) == 0 {
		c.note("The tester wrote no test, so the builder's own are all there is")
	}
	c.TestsOwed = false
	c.TesterFiles = files
	t.AttemptBase = t.Head
	// The builder starts with all its attempts, and with none of the tester's words.
	t.Attempts = t.Uncounted
	t.Feedback = Feedback{}
	t.Report = ""
	c.toGateIf(t, c.Recipe.Graph)
}

// sendBackUnchanged tells a builder once that it changed nothing, and then asks a person.
func (c *Change) sendBackUnchanged(t *Task) {
	const reason = "the builder changed nothing"
	if !t.ToldUnchanged {
		c.sendBack(t, reason, Feedback{Text: "No file was changed, so there is nothing to prove. " +
			"Make the change, or say why none is needed and end with STATUS: BLOCKED."})
	}
	if t.ToldUnchanged || t.Hold != nil {
		t.hold(Unchanged, reason, t.Report)
	}
	t.ToldUnchanged = true
}

// noteHandoff puts in the inbox what a builder left out, decided alone or has doubts about.
func (c *Change) noteHandoff(t *Task, handoff Handoff) {
	who := "The builder"
	if !c.IsClosing(t) {
		who += " of task " + t.ID
	}
	if handoff.Concerned {
		c.note(who + " went ahead with concerns\n" + finding.Tail(handoff.Report, 1500))
	}
	if handoff.NotDone != "" {
		c.note(who + " did NOT do\n" + finding.Head(handoff.NotDone, 1500))
	}
	if handoff.Decided != "" {
		c.note(who + " decided\n" + finding.Head(handoff.Decided, 1500))
	}
	for _, offer := range handoff.Offers {
		c.addOffer(offer)
	}
}
