package deliver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sluice/internal/agent"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/prompt"
	"sluice/internal/record"
	"sluice/internal/risk"
)

func (c *conductor) build(ctx context.Context, change *record.Change, task *record.Task) error {
	s, err := c.subject(change, task)
	if err != nil {
		return err
	}
	text, err := prompt.Builder(s)
	if err != nil {
		return err
	}
	work := change.WorkOf(task)
	start, err := restore(ctx, c.project.Repo, work.Base, work.Head, work.Floor, commitMessage(task), func(path string) bool {
		return risk.Protected(s.Settings, c.project.FromRepo(path))
	})
	if err != nil {
		return err
	}
	call := c.newCall(s, job.Builder, start, text)
	call.Call.Parent, call.Call.Message = work.Floor, commitMessage(task)
	result, err := c.runner.Submit(ctx, call, c.announce(change, record.Build))
	if err != nil {
		return err
	}
	return cmp.Or(c.settle(change, task, job.Builder, result, c.applyBuild), haltFor(s, result))
}

// applyBuild keeps the builder's work whatever came of the call, and decides what follows.
func (c *conductor) applyBuild(change *record.Change, task *record.Task, result job.Result) (string, error) {
	work := change.WorkOf(task)
	changed, err := c.project.Repo.DiffCommits(work.Base, result.Commit)
	if err != nil {
		return "", err
	}
	change.SetHead(task, result.Commit)
	if noFault(result) {
		return string(result.Class), nil
	}
	handoff := agent.ReadHandoff(result.Text)
	task.Attempts++
	task.Report, change.Reason = finding.Tail(handoff.Message, 6000), ""
	change.AddRequests(handoff.Waivers)
	switch {
	case result.Class == job.TimedOut:
		change.SendBack(task, "the builder "+result.Message, "It "+result.Message+" and was stopped. Go on from what it left, and finish sooner.")
		return "timeout", nil
	case handoff.Status == agent.NeedsContext:
		task.Wait(record.Question, "the builder asks: "+lastParagraph(task.Report), task.Report)
		return "needs-context", nil
	case handoff.Status == agent.Blocked:
		task.Wait(record.Question, "the builder is blocked: "+lastParagraph(task.Report), task.Report)
		return "blocked", nil
	case result.Class == job.Failed:
		how := fmt.Sprintf("ended with exit code %d", result.Exit)
		said := strings.TrimSpace(finding.Tail(result.Text, 2000) + "\n" + result.Message)
		change.SendBack(task, strings.TrimSuffix("the builder "+how+": "+lastParagraph(result.Message), ": "), "The agent "+how+".\n"+said)
		return fmt.Sprintf("error-%d", result.Exit), nil
	case len(changed) == 0:
		unchanged(change, task)
		return "unchanged", nil
	case handoff.Status == agent.DoneWithConcerns:
		change.AddNote("The builder went ahead with concerns\n" + finding.Tail(task.Report, 1500))
	}
	task.Built = true
	return "ok", nil
}

// unchanged tells a builder once that it changed nothing, and then asks a person.
func unchanged(change *record.Change, task *record.Task) {
	if !task.ToldUnchanged {
		change.SendBack(task, "the builder changed nothing",
			"No file was changed, so there is nothing to prove. Make the change, or say why none is needed and end with STATUS: BLOCKED.")
	}
	if task.ToldUnchanged || task.Hold != nil {
		task.Wait(record.Unchanged, "the builder changed nothing", task.Report)
	}
	task.ToldUnchanged = true
}

func lastParagraph(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n\n")+1:]
}
