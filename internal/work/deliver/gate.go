package deliver

import (
	"context"
	"time"

	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
)

// gate judges a task's head: at the merge gate for the closing task, and at the loop gate for any other.
func (s *scheduler) gate(ctx context.Context, c *change.Change, t *change.Task) (change.Outcome, error) {
	subject, err := s.subject(c, t)
	if err != nil {
		return nil, err
	}
	request := gate.Request{
		Kind: gate.Loop, Base: t.Base, Head: t.Head, Settings: subject.Settings, Type: c.Type,
		TesterFiles: c.TesterFiles, Asked: c.WaiverRequests, Conflicts: t.Conflicts, RedSince: c.Restarted,
		Admitted: c.Admitted, WholeHistory: t.KeepsCommits(), Branch: c.Branch(), Target: c.Target,
		FixesFault: c.AsksForFix(),
		Mappings:   c.Mappings,
	}
	request.Verify, request.MustExist = c.Owed(t)
	if c.IsClosing(t) {
		request.Kind, request.MinColor = gate.Merge, c.MinColor
		if request.Requirements, err = subject.View.RequirementsOf(c); err != nil {
			return nil, err
		}
	}
	started := s.announce(c, change.Step{Action: change.Gate, Task: t.ID})
	started()
	begun := time.Now()
	var gated change.Gated
	switch c.MethodOf(t).Rules {
	case change.DraftRules:
		gated.Report, err = s.judge.JudgeDraft(request)
	case change.SpikeRules:
		gated.Report, gated.Decision, err = s.judge.JudgeSpike(ctx, request)
	case change.ProofRules:
		gated.Report, err = s.judge.Judge(ctx, request)
	}
	if err == nil && c.Recipe.Competing && !c.IsClosing(t) {
		err = s.showVariant(ctx, c, t)
	}
	if err != nil {
		return nil, err
	}
	return gated, s.project.Store.SaveReport(c.ID, t.ID, gated.Report, time.Since(begun))
}
