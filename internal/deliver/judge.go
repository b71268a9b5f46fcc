package deliver

import (
	"context"
	"time"

	"sluice/internal/gate"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/review"
	"sluice/internal/risk"
)

func (c *conductor) gate(ctx context.Context, change *record.Change, task *record.Task) (transition, error) {
	s, err := c.subject(change, task)
	if err != nil {
		return nil, err
	}
	work := change.WorkOf(task)
	request := gate.Request{
		Kind: gate.Loop, Base: work.Base, Head: work.Head, Settings: s.Settings, Type: change.Type,
		Sealed: change.Sealed, Asked: change.Asked, Conflicts: work.Conflicts, RedSince: change.Restarted,
		Admitted: change.Admitted, WholeHistory: work.AttemptBase != work.Base, Branch: change.Branch(), Target: change.Target,
	}
	request.Verify, request.MustExist = change.Owed(task)
	if task == change.Closing() {
		request.Kind, request.MinColor = gate.Merge, change.MinColor
		if request.Requirements, err = s.View.RequirementsOf(change); err != nil {
			return nil, err
		}
	}
	c.announce(change, record.Step{Action: record.Gate, Task: task.ID})()
	begun := time.Now()
	var report *proof.Report
	var decision string
	switch {
	case change.Origin == record.FromGoal:
		report, err = c.judge.JudgeDraft(request)
	case change.Origin == record.FromSpike && task != change.Closing():
		if report, decision, err = c.judge.JudgeSpike(ctx, request); err == nil {
			err = c.showVariant(ctx, change, task)
		}
	default:
		report, err = c.judge.Judge(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	return func(now *record.Change) {
			task := now.Task(task.ID)
			if applyGate(now, task, report); report.OK && decision != "" {
				task.Notes = decision
				task.Wait(record.Variant, "a variant is there to choose", decision)
			}
		},
		c.project.Store.SaveReport(change.ID, task.ID, report, time.Since(begun))
}

func applyGate(change *record.Change, task *record.Task, report *proof.Report) {
	work := change.WorkOf(task)
	work.Gate = report
	if task == change.Closing() {
		change.Color = report.Color
	} else {
		change.Color = risk.Highest(change.Color, report.Color)
	}
	for _, test := range report.Flaky {
		change.AddNote("Flaky, as it failed once and passed when run again: " + test)
	}
	for _, advice := range report.Advice {
		change.AddNote(advice)
	}
	// A builder would undo a person's edit of a protected file.
	personsEdit := !report.OK && report.Failures[0].Rule == proof.Guard && work.Head == work.AttemptBase && len(change.Tasks) == 1 && change.Sealed == nil
	switch {
	case report.OK:
		change.Reason = ""
		tellOfIgnored(change, task)
	case len(report.Refused) > 0:
		task.Built, task.Failure, task.Refused, task.Uncut = false, report.Explain(), report.Refused, work.Head
		change.HoldRefused(task)
	case report.Stuck() || personsEdit:
		task.Built, task.Failure = false, report.Explain()
		task.Wait(record.BrokenBase, report.Summary(), report.Explain())
	case len(task.Ignored) > 0:
		task.ToldIgnored = len(task.IgnoredSources) > 0
		change.SendBack(task, report.Summary(), report.Explain()+"\n\n"+explainIgnored(task))
	default:
		change.SendBack(task, report.Summary(), report.Explain())
	}
}

func (c *conductor) review(ctx context.Context, change *record.Change, step record.Step) error {
	s, err := c.subject(change, change.Task(step.Task))
	if err != nil {
		return err
	}
	text, files, err := review.Brief(ctx, c.project, s, step.Seat)
	if err != nil {
		return err
	}
	who, _ := callerOf(change, step)
	call := newCall(c.project, s, who, change.WorkOf(s.Task).Head, text)
	call.Call.Files = files
	return c.ask(ctx, s, step, call)
}
