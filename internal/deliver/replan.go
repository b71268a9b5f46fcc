package deliver

import (
	"context"

	"sluice/internal/agent"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/prompt"
	"sluice/internal/record"
)

func (c *conductor) replan(ctx context.Context, change *record.Change, step record.Step) error {
	s, err := c.subject(change, change.Task(step.Task))
	if err != nil {
		return err
	}
	text, err := prompt.Replan(s)
	if err != nil {
		return err
	}
	who, _ := callerOf(change, step)
	return c.ask(ctx, s, step, newCall(c.project, s, who, change.WorkOf(s.Task).Head, text))
}

// applyReplan grants the last attempt if the planner has a way. Its words only add to the brief, so
// it cannot drop a task or any part of one.
func applyReplan(task *record.Task, result job.Result) string {
	hold, said := task.Replan, agent.ReadHandoff(result.Text)
	task.Replan = nil
	switch {
	case hold == nil:
		return "dropped"
	case result.Class == "" && said.Message != "" && (said.Status == "" || said.Status == agent.Done || said.Status == agent.DoneWithConcerns):
		task.Guidance = finding.Head(said.Message, 6000)
		return "ok"
	case result.Class == "" && said.Message != "":
		hold.Detail += "\n\nThe planner sees no way: " + finding.Head(said.Message, 2000)
	}
	task.Hold = hold
	return "ko"
}
