package deliver

import (
	"context"
	"strings"
	"time"

	"sluice/internal/gate"
	"sluice/internal/job"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/review"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

func (c *conductor) gate(ctx context.Context, change *record.Change, task *record.Task) (transition, error) {
	s, err := c.subject(change, task)
	if err != nil {
		return nil, err
	}
	work := change.WorkOf(task)
	request := gate.Request{
		Kind: gate.Loop, Base: work.Base, Head: work.Head, Settings: s.Settings, Type: change.Type, MinColor: change.MinColor,
		Verify: task.Verify, Asked: change.Asked, Conflicts: work.Conflicts, RedSince: change.Restarted,
	}
	if task == change.Closing() {
		request.Kind = gate.Merge
	}
	if change.Origin == record.FromRequirement {
		r := s.View.Spec().Get(change.ID)
		if r == nil {
			return nil, s.View.Unknown(change.ID)
		}
		request.Requirements = []*spec.Requirement{r}
	}
	c.announce(change, record.Gate)()
	begun := time.Now()
	report, err := c.judge.Judge(ctx, request)
	if err != nil {
		return nil, err
	}
	return func(now *record.Change) { applyGate(now, now.Task(task.ID), report) },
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
	personsEdit := !report.OK && report.Failures[0].Rule == proof.Guard && work.Head == work.Floor && len(change.Tasks) == 1
	switch {
	case report.OK:
		change.Reason = ""
	case report.Stuck() || personsEdit:
		task.Built, task.Failure = false, report.Explain()
		task.Wait(record.BrokenBase, report.Summary(), report.Explain())
	default:
		change.SendBack(task, report.Summary(), report.Explain())
	}
}

func (c *conductor) review(ctx context.Context, change *record.Change, task *record.Task) error {
	s, err := c.subject(change, task)
	if err != nil {
		return err
	}
	text, files, err := review.Brief(ctx, c.project, s)
	if err != nil {
		return err
	}
	call := c.newCall(s, job.Reviewer, change.WorkOf(task).Head, text)
	call.Call.Files = files
	return c.ask(ctx, s, record.Inspect, call, applyReview)
}

func applyReview(change *record.Change, task *record.Task, result job.Result) (string, error) {
	switch work := change.WorkOf(task); {
	case noFault(result):
		return string(result.Class), nil
	case work == nil || work.Head != result.From || work.Gate == nil:
		return "dropped", nil
	}
	return strings.ToLower(review.Apply(change, task, result)), nil
}
