package deliver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/agent"
	"sluice/internal/board"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/prompt"
	"sluice/internal/record"
	"sluice/internal/risk"
)

func (c *conductor) build(ctx context.Context, change *record.Change, step record.Step) error {
	task := change.Task(step.Task)
	s, err := c.subject(change, task)
	if err != nil {
		return err
	}
	if s.Claims, err = c.claims.seen(ctx, c.project); err != nil {
		return err
	}
	text, err := prompt.Builder(s)
	if err != nil {
		return err
	}
	work := change.WorkOf(task)
	start, err := restore(ctx, c.project.Repo, work.Base, work.Head, work.AttemptBase, change.CommitMessage(task), func(path string) bool {
		return change.Origin != record.FromGoal && risk.Protected(s.Settings, c.project.FromRepo(path))
	})
	if err != nil {
		return err
	}
	who, _ := callerOf(change, step)
	if start, err = restore(ctx, c.project.Repo, work.AttemptBase, start, work.AttemptBase, change.CommitMessage(task), func(path string) bool { return change.Sealed[path] != "" }); err != nil {
		return err
	}
	call := newCall(c.project, s, who, start, text)
	call.Call.Parent, call.Call.Message = work.AttemptBase, change.CommitMessage(task)
	call.Call.Admitted = change.Admitted
	if change.TestsFirst {
		call.Call.Message = change.TestsMessage()
	}
	if session := task.Session; session != nil && session.Agent == agent.Name(call.Call.Agent) {
		call.Call.Session = session
	}
	return c.ask(ctx, s, step, call)
}

// applyBuild keeps the builder's work whatever came of the call, and decides what follows.
func (c *conductor) applyBuild(change *record.Change, task *record.Task, result job.Result) (string, error) {
	work := change.WorkOf(task)
	verdicts, sentBackFor := *work, change.Reason
	changed, err := c.project.Repo.DiffCommits(work.Base, result.Commit)
	if err != nil {
		return "", err
	}
	tree, err := c.project.Repo.TreeOf(result.Commit)
	if err != nil {
		return "", err
	}
	seats, session := task.Seats, sessionAfter(task.Session, result)
	change.SetHead(task, result.Commit)
	task.Seats, task.Session, task.Finished = seats, nil, session
	if err := c.noteLeftOut(change, task, result); err != nil {
		return "", err
	}
	if noFault(result) {
		// What the builder had worked out is not paid for again. Any other attempt starts afresh.
		task.Session, task.Finished = session, nil
		return string(result.Class), nil
	}
	handoff := agent.ReadHandoff(result.Text)
	task.Attempts++
	task.Report, change.Reason = finding.Tail(handoff.Message, 6000), ""
	task.Notes, task.Concerned = finding.Head(handoff.Next, 1500), handoff.Status == agent.DoneWithConcerns
	asked := len(change.Asked)
	change.AddRequests(handoff.Waivers)
	switch {
	case result.Class == job.TimedOut:
		change.SendBack(task, "the builder "+result.Message, "It "+result.Message+" and was stopped. Go on from what it left, and finish sooner.")
		return "timeout", nil
	case handoff.Status == agent.NeedsContext:
		task.Wait(record.Question, "the builder asks: "+question(task.Report), task.Report)
		return "needs-context", nil
	case handoff.Status == agent.Blocked:
		task.Wait(record.Question, "the builder is blocked: "+lastParagraph(task.Report), task.Report)
		return "blocked", nil
	case handoff.Status == agent.GaveUp:
		change.SendBack(task, "the builder says that it failed: "+lastParagraph(task.Report), "The builder gave up, and said:\n"+task.Report)
		return "failed", nil
	case result.Class == job.Failed:
		how := fmt.Sprintf("ended with exit code %d", result.Exit)
		said := strings.TrimSpace(finding.Tail(result.Text, 2000) + "\n" + result.Message)
		change.SendBack(task, strings.TrimSuffix("the builder "+how+": "+lastParagraph(result.Message), ": "), "The agent "+how+".\n"+said)
		return fmt.Sprintf("error-%d", result.Exit), nil
	case len(result.Refused) > 0:
		refuse(change, task, result)
		return "refused", nil
	case result.LeftOut != "":
		change.SendBack(task, "this could not be committed: "+result.LeftOut, "This could not be committed, and was dropped: "+result.LeftOut+"\nDo without it, or say why you cannot.")
		return "left-out", nil
	case len(result.WithWorkspacePath) > 0:
		files := finding.Some(result.WithWorkspacePath, 10)
		change.SendBack(task, "the path of its workspace is written into "+files, "The absolute path of your workspace is written into "+files+". It exists in no other checkout; use relative paths.")
		return "tied", nil
	case change.TestsFirst:
		return c.applyTests(change, task)
	case len(changed) == 0:
		unchanged(change, task)
		return "unchanged", nil
	case slices.Contains(task.Trees, tree) && len(change.Asked) == asked:
		// The verdicts on those files stand, for a person to overrule.
		if result.Commit == verdicts.Head {
			work.Gate, work.Review = verdicts.Gate, verdicts.Review
		}
		task.Wait(record.Limit, "the builder came back with the same files; "+cmp.Or(sentBackFor, "they were refused before"), task.Failure)
		return "repeated", nil
	}
	noteHandoff(change, task, handoff)
	if len(handoff.Decisions) > 0 && c.project.BoardFolder().Exists(board.Dir) {
		for _, decision := range handoff.Decisions {
			change.AddOffer(decision[0], decision[1])
		}
	}
	task.Built, task.Trees = true, append(task.Trees, tree)
	return "ok", nil
}

// noteHandoff puts in the inbox what a builder left out, decided alone or has doubts about.
func noteHandoff(change *record.Change, task *record.Task, handoff agent.Handoff) {
	who := "The builder"
	if task != change.Closing() {
		who += " of task " + task.ID
	}
	if task.Concerned {
		change.AddNote(who + " went ahead with concerns\n" + finding.Tail(task.Report, 1500))
	}
	if handoff.NotDone != "" {
		change.AddNote(who + " did NOT do\n" + finding.Head(handoff.NotDone, 1500))
	}
	if handoff.Decided != "" {
		change.AddNote(who + " decided\n" + finding.Head(handoff.Decided, 1500))
	}
}

// sessionAfter returns the session that a call leaves, or nil if there is none worth taking up.
func sessionAfter(earlier *record.Session, result job.Result) *record.Session {
	if result.Class == job.SessionGone || result.Class == job.Broken || result.Session == "" {
		return nil
	}
	session := &record.Session{Agent: result.Agent, ID: result.Session, Totals: result.Usage}
	if earlier != nil && earlier.ID == session.ID {
		session.Totals.Add(earlier.Totals)
	}
	if session.Totals.Tokens() == 0 {
		return nil
	}
	return session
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

// question returns the paragraph with a report's last question mark.
func question(report string) string {
	if at := strings.LastIndexByte(report, '?'); at >= 0 {
		rest, _, _ := strings.Cut(report[at:], "\n\n")
		report = report[:at] + rest
	}
	return lastParagraph(report)
}

func lastParagraph(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n\n")+1:]
}
