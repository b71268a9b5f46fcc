package deliver

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"sluice/internal/agent"
	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/record"
	"sluice/internal/review"
	"sluice/internal/risk"
	"sluice/internal/spec"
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
	return prompt.Subject{View: view, Settings: settingsFor(settings.With(change.Options.Overrides), change, task), Change: change, Task: task}, nil
}

// settingsFor adds what a plan protects from a task.
func settingsFor(settings *config.Settings, change *record.Change, task *record.Task) *config.Settings {
	if change.Plan == nil {
		return settings
	}
	return settings.Protecting(change.Plan.Protected, change.Forbidden(task))
}

// caller is who is called for a task: a role, or for a review one of its seats.
type caller struct {
	role job.Role
	seat record.Seat
	// replans tells a planner who rethinks a task from one who drafts a proposal.
	replans bool
}

func (w caller) name() string {
	switch {
	case w.replans:
		return "replan"
	case w.seat != "" && w.seat != record.General:
		return string(w.role) + "-" + string(w.seat)
	}
	return string(w.role)
}

// callerOf returns who takes a step, if that is an agent.
func callerOf(change *record.Change, step record.Step) (caller, bool) {
	switch {
	case step.Action == record.Inspect:
		return caller{role: job.Reviewer, seat: step.Seat}, true
	case step.Action == record.Replan, step.Action == record.Build && change.Origin == record.FromGoal:
		return caller{role: job.Planner, replans: step.Action == record.Replan}, true
	}
	if step.Action == record.Build && change.TestsFirst {
		return caller{role: job.Tester}, true
	}
	return caller{role: job.Builder}, step.Action == record.Build
}

func callID(change *record.Change, task *record.Task, who caller) string {
	return change.Key() + "/" + change.NextCall(task, who.name())
}

// agentFor returns who plays a role. Until a gate has seen its paths, an ask is not known to be green.
func agentFor(s prompt.Subject, role job.Role) config.Agent {
	color := s.Change.Color
	if color == risk.Green && s.Change.Gate == nil && (s.Change.Type != spec.Docs || s.Change.Origin == record.FromSpike) {
		color = risk.Yellow
	}
	builder := s.Settings.AgentFor(string(job.Builder), string(color))
	switch role {
	case job.Builder:
		return s.Settings.Escalated(builder, s.Task.Tries())
	case job.Reviewer:
		return s.Settings.ReviewerOf(cmp.Or(s.Task.Builder, builder), string(color))
	default:
		return s.Settings.AgentFor(string(role), string(color))
	}
}

func newCall(p *project.Project, s prompt.Subject, who caller, commit git.ID, text string) job.Job {
	call := &job.Call{
		Agent: agentFor(s, who.role), Task: s.Task.ID, Prompt: text, Files: s.Files(), Hidden: s.Settings.Protect.Hidden,
		Commands: append(slices.Sorted(maps.Values(s.Settings.GateCommands())), s.Task.Verify...),
		Branch:   s.Change.Branch(), Target: s.Change.Target, Base: s.Change.WorkOf(s.Task).Base,
	}
	if price, known := s.Settings.Prices[call.Agent.Model]; known {
		call.Price = &price
	}
	return job.Job{ID: callID(s.Change, s.Task, who), Role: who.role, Commit: commit, Site: job.SiteOf(p.Dir, s.Settings), Call: call}
}

// ask makes an agent call within the limits, and records what came of it.
func (c *conductor) ask(ctx context.Context, s prompt.Subject, step record.Step, call job.Job) error {
	started := c.announce(s.Change, step)
	name := agent.Name(call.Call.Agent)
	if err := c.pauses.await(ctx, name, c.halted); err != nil || c.stopping() {
		return err
	}
	allowance, why := c.budget.reserve(s.Task.Spent, s.Settings.TaskAllowance())
	if why != "" {
		return c.update(s.Change, step, func(now *record.Change) error {
			now.Task(s.Task.ID).Wait(record.Limit, why, "")
			return nil
		})
	}
	call.Call.Allowance = allowance
	result, err := c.runner.Submit(ctx, call, func() {
		if started(); step.Action == record.Build {
			c.mirror(s, call.Call.Prompt)
		}
	})
	c.budget.settle(allowance, result.Usage)
	if err != nil {
		return err
	}
	// A call that costs no attempt and gets nowhere would be made for ever.
	if result.Class == job.OverBudget && result.Usage.Tokens() == 0 && result.Usage.CostUSD == 0 || result.Class == job.SessionGone && call.Call.Session == nil {
		result.Class = job.Failed
	}
	if err := c.settle(s.Change, step, call.Call.Agent, result); err != nil {
		return err
	}
	notice, err := c.pauses.learn(name, result, s.Settings.LongestWait())
	if notice != nil {
		c.observer.Notice(*notice)
	}
	return cmp.Or(err, haltFor(ctx, c.project, s, result))
}

// collect records the calls that ended while no conductor was there to see it.
func (c *conductor) collect(change *record.Change) error {
	pending := *change
	pending.Resync, pending.Suspect = false, "" // neither takes back a call that was made
	for _, step := range pending.Next() {
		who, byAgent := callerOf(change, step)
		if result, ok := c.runner.Stored(callID(change, change.Task(step.Task), who)); ok && byAgent {
			if err := c.settle(change, step, config.Agent{}, result); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle counts and logs a call, and applies its result if the task is still where it was.
func (c *conductor) settle(then *record.Change, step record.Step, by config.Agent, result job.Result) error {
	if result.Usage.Calls == 0 {
		return nil // it never reached the agent
	}
	who, _ := callerOf(then, step)
	event := record.Event{
		Change: then.ID, Task: step.Task, Gate: string(step.Seat), Role: string(who.role), Agent: result.Agent, Model: result.Model, Usage: result.Usage,
		Result: "dropped", Retry: then.Task(step.Task).Attempts, Note: finding.Line(result.Message, 200), Session: result.Session,
	}
	if step.Action != record.Build {
		event.Retry = max(event.Retry-1, 0)
	}
	err := c.update(then, step, func(now *record.Change) (err error) {
		task := now.Task(step.Task)
		if task == nil {
			return record.ErrNoTransition
		}
		now.CountCall(task, who.name(), result.Usage)
		if advice := result.Advice(c.project.Repo); advice != "" {
			now.AddNote(advice)
			c.observer.Notice(finding.Warn("sandbox_denied", then.ID+": "+advice, ""))
		}
		switch {
		case !stillDue(now, then, step):
		case step.Action == record.Build:
			task.Builder = by
			event.Result, err = c.applyBuild(now, task, result)
		case noFault(result):
			event.Result = string(result.Class)
		case step.Action == record.Replan:
			event.Result = applyReplan(task, result)
		case now.WorkOf(task).Head == result.From && now.WorkOf(task).Gate != nil:
			event.Result = strings.ToLower(review.Apply(now, task, step.Seat, result))
			said := agent.ReadVerdict(result.Text)
			event.Findings = slices.Concat(said.Blocking, said.Minor)
			err = c.project.Store.SaveReview(now)
		}
		return err
	})
	return errors.Join(err, c.project.Store.Log(event))
}

// noFault reports whether a call was cut off through no fault of the agent, which costs no attempt.
func noFault(result job.Result) bool {
	return result.Class != "" && result.Class != job.Failed && result.Class != job.TimedOut
}
