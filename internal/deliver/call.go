package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/agent"
	"sluice/internal/config"
	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/prompt"
	"sluice/internal/record"
	"sluice/internal/risk"
	"sluice/internal/spec"
	"sluice/internal/workspace"
)

// subject reads the specs and settings that a change is built and judged by: those of its base.
func (c *conductor) subject(change *record.Change, task *record.Task) (prompt.Subject, error) {
	view, err := c.project.At(change.Main)
	if err != nil {
		return prompt.Subject{}, err
	}
	settings, err := view.Settings()
	if err != nil {
		return prompt.Subject{}, err
	}
	return prompt.Subject{View: view, Settings: settings.With(change.Options.Overrides), Change: change, Task: task}, nil
}

func callID(change *record.Change, task *record.Task, role job.Role) string {
	return change.ID + "/" + change.NextCall(task, string(role))
}

// agentFor returns who plays a role. Until a gate has seen its paths, an ask is not known to be green.
func agentFor(s prompt.Subject, role job.Role) config.Agent {
	color := s.Change.Color
	if color == risk.Green && s.Change.Gate == nil && s.Change.Type != spec.Docs {
		color = risk.Yellow
	}
	return s.Settings.AgentFor(string(role), string(color))
}

func (c *conductor) newCall(s prompt.Subject, role job.Role, commit git.ID, text string) job.Job {
	call := &job.Call{
		Agent: agentFor(s, role), Task: s.Task.ID, Prompt: text,
		Commands: append(slices.Sorted(maps.Values(s.Settings.GateCommands())), s.Task.Verify...),
		Branch:   s.Change.Branch(), Target: s.Change.Target, Base: s.Change.WorkOf(s.Task).Base,
	}
	if price, known := s.Settings.Prices[call.Agent.Model]; known {
		call.Price = &price
	}
	return job.Job{ID: callID(s.Change, s.Task, role), Role: role, Commit: commit, Site: job.SiteOf(c.project.Dir, s.Settings), Call: call}
}

// ask makes an agent call within the limits, and records what came of it.
func (c *conductor) ask(ctx context.Context, s prompt.Subject, action record.Action, call job.Job, apply outcome) error {
	started := c.announce(s.Change, action)
	name := agent.Name(call.Call.Agent)
	if err := c.pauses.await(ctx, name, c.halted); err != nil || c.stopping() {
		return err
	}
	allowance, why := c.budget.reserve(s.Task.Spent, s.Settings.TaskAllowance())
	if why != "" {
		return c.update(s.Change.ID, func(now *record.Change) error {
			now.Task(s.Task.ID).Wait(record.Limit, why, "")
			return nil
		})
	}
	call.Call.Allowance = allowance
	result, err := c.runner.Submit(ctx, call, started)
	c.budget.settle(allowance, result.Usage)
	if err != nil {
		return err
	}
	if err := c.settle(s.Change, s.Task, call.Role, result, apply); err != nil {
		return err
	}
	notice, err := c.pauses.learn(name, result, s.Settings.LongestWait())
	if notice != nil {
		c.observer.Notice(*notice)
	}
	return cmp.Or(err, c.haltFor(ctx, s, result))
}

// collect records the calls that ended while no conductor was there to see it.
func (c *conductor) collect(change *record.Change) error {
	for _, task := range change.Tasks {
		for role, apply := range map[job.Role]outcome{job.Builder: c.applyBuild, job.Reviewer: applyReview} {
			if result, ok := c.runner.Stored(callID(change, task, role)); ok {
				if err := c.settle(change, task, role, result, apply); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// outcome applies a call's result to a task, and words it for the log.
type outcome func(change *record.Change, task *record.Task, result job.Result) (string, error)

// settle counts and logs a call, and applies its result if the task is still where it was.
func (c *conductor) settle(then *record.Change, task *record.Task, role job.Role, result job.Result, apply outcome) error {
	if result.Usage.Calls == 0 {
		return nil // it never reached the agent
	}
	event := record.Event{
		Change: then.ID, Task: task.ID, Role: string(role), Agent: result.Agent, Model: result.Model, Usage: result.Usage,
		Result: "dropped", Retry: max(task.Attempts-1, 0), Note: finding.Line(result.Message, 200),
	}
	if role == job.Builder {
		event.Retry = task.Attempts
	}
	err := c.update(then.ID, func(now *record.Change) (err error) {
		current := now.Task(task.ID)
		if current == nil {
			return record.ErrNoTransition
		}
		now.CountCall(current, string(role), result.Usage)
		if advice := result.Advice(c.project.Repo); advice != "" {
			now.AddNote(advice)
			c.observer.Notice(finding.Warn("sandbox_denied", then.ID+": "+advice, ""))
		}
		if stillDue(now, then, record.Step{Task: task.ID}) {
			event.Result, err = apply(now, current, result)
		}
		return err
	})
	return errors.Join(err, c.project.Store.Log(event))
}

// noFault reports whether a call was cut off through no fault of the agent, which costs no attempt.
func noFault(result job.Result) bool {
	return result.Class != "" && result.Class != job.Failed && result.Class != job.TimedOut
}

// haltFor returns the error that stops the run after a call that no other would survive either.
func (c *conductor) haltFor(ctx context.Context, s prompt.Subject, result job.Result) error {
	said, advice := finding.Line(result.Message, 300), result.Advice(c.project.Repo)
	switch result.Class {
	case job.Interrupted:
		return cmp.Or(ctx.Err(), document.NeedRoom(c.project.Store.Dir, workspace.Home()))
	case job.BadLogin:
		return finding.Usage("agent_login", fmt.Sprintf("%s is not logged in: %s", result.Agent, said), "log in to it, then run again; no attempt was spent")
	case job.SetupFailed:
		return s.Settings.Fault("workspace.setup", "setup_failed", said+": "+finding.Line(finding.Tail(result.Text, 400), 420), cmp.Or(advice, "make it work in a fresh clone"))
	case job.Broken:
		return s.Settings.Fault("agent", "agent_broken", "the agent could not run: "+said, cmp.Or(advice, "check that it works in a terminal, then run again; no attempt was spent"))
	case job.Failed, job.TimedOut, job.UsageLimit, job.Unavailable, job.SessionGone, job.OverBudget:
	}
	return nil
}
