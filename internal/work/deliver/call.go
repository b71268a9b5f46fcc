package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/judge/review"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/agentcall"
	"sluice/internal/run/job"
	"sluice/internal/run/prompt"
	"sluice/internal/state/record"
)

// callAgent makes a step's agent call within the limits, and records what came of it.
func (s *scheduler) callAgent(ctx context.Context, c *change.Change, step change.Step) error {
	t := c.Task(step.Task)
	subject, err := s.subject(c, t)
	if err != nil {
		return err
	}
	call, err := s.jobFor(ctx, subject, step)
	if err != nil {
		return err
	}
	started := s.announce(c, step)
	agentName := agent.Name(call.Call.Agent)
	if err := s.pauses.await(ctx, agentName, s.halted); err != nil || !s.goesOn(ctx) {
		return cmp.Or(err, ctx.Err())
	}
	allowance, whyNot := s.budget.reserve(t.Spent, subject.Settings.TaskAllowance())
	if whyNot != "" {
		_, err := s.record(c, change.StepEnded{Step: step, From: t.Head, Outcome: change.OverLimit{Why: whyNot}})
		return err
	}
	call.Call.Allowance = allowance
	result, err := s.runner.Submit(ctx, call, func() {
		started()
		if step.Action == change.Build {
			s.mirror(subject, call.Call.Prompt)
		}
	})
	s.budget.release(allowance, result.Usage)
	if err != nil {
		return err
	}
	if wouldRepeatForEver(call, result) {
		result.Class = job.Failed
	}
	if err := s.recordCall(c, step, call.Call.Agent, result); err != nil {
		return err
	}
	notice, err := s.pauses.learn(agentName, result, subject.Settings.LongestWait())
	if notice != nil {
		s.observer.Notice(*notice)
	}
	return cmp.Or(err, agentcall.SharedFault(ctx, s.project, subject.Settings, result))
}

func (s *scheduler) jobFor(ctx context.Context, subject prompt.Subject, step change.Step) (job.Job, error) {
	caller, _ := agentcall.CallerOf(subject.Change, step)
	var given prompt.Prompt
	var err error
	switch step.Action {
	case change.Replan:
		given, err = prompt.Replan(subject)
	case change.Inspect:
		given, err = review.Prompt(ctx, s.project, subject, step.Angle)
	default:
		return s.buildJob(ctx, subject, caller)
	}
	return agentcall.New(s.project, subject, caller, subject.Task.Head, given), err
}

// wouldRepeatForEver reports whether a call got nowhere in a way that costs no attempt and will not pass.
func wouldRepeatForEver(call job.Job, result job.Result) bool {
	spentNothing := result.Usage.Tokens() == 0 && result.Usage.CostUSD == 0
	return result.Class == job.OverBudget && spentNothing || result.Class == job.SessionGone && call.Call.Session == nil
}

// collectFinishedCalls records the calls that ended while no scheduler was there to see it.
func (s *scheduler) collectFinishedCalls(c *change.Change) error {
	for _, step := range c.TaskSteps() {
		caller, isAgent := agentcall.CallerOf(c, step)
		if !isAgent {
			continue
		}
		if result, finished := s.runner.Stored(agentcall.JobID(c, c.Task(step.Task), caller)); finished {
			if err := s.recordCall(c, step, config.Agent{}, result); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordCall counts and logs a call that was made for a step of then, and applies what came of it.
func (s *scheduler) recordCall(then *change.Change, step change.Step, by config.Agent, result job.Result) error {
	if result.Usage.Calls == 0 {
		return nil // it never reached the agent
	}
	t := then.Task(step.Task)
	caller, _ := agentcall.CallerOf(then, step)
	ended := change.StepEnded{
		Step: step, From: t.Head,
		Call: &change.Call{Caller: caller.Name(), Usage: result.Usage, Advice: result.Advice(s.project.Repo)},
	}
	line := record.LogLine{
		Change: then.ID, Task: t.ID, Gate: string(step.Angle), Role: string(caller.Role),
		Agent: result.Agent, Model: result.Model, Usage: result.Usage, Session: result.Session,
		Retry: max(t.Attempts-1, 0), Note: finding.Line(result.Message, 200),
	}
	var err error
	switch {
	case step.Action == change.Build:
		line.Retry = t.Attempts
		ended.Outcome, line.Result, err = s.readAttempt(then, t, by, result)
	case agentcall.CutOff(result):
		line.Result = string(result.Class)
	case step.Action == change.Replan:
		ended.Outcome, line.Result = readReplan(result)
	default:
		reading := review.Read(step.Angle, result)
		ended.Outcome, line.Result, line.Findings = reading.Outcome, reading.Verdict, reading.Findings
		ended.From = result.From // a stored verdict may be on an earlier head
	}
	if err != nil {
		return fmt.Errorf("read what the %s of %s left: %w", caller.Role, t.ID, err)
	}
	if ended.Call.Advice != "" {
		s.observer.Notice(finding.Warn("sandbox_denied", then.ID+": "+ended.Call.Advice, ""))
	}
	awaited, err := s.record(then, ended)
	if !awaited {
		line.Result, line.Findings = "dropped", nil
	}
	return errors.Join(err, s.project.Store.Log(line))
}
