// Package agentcall turns a step of a change into the job that calls its agent.
package agentcall

import (
	"cmp"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
)

// Caller is who is called for a task: a role, or for a review one of its angles.
type Caller struct {
	Role  job.Role
	Angle change.Angle
	// Replans tells a planner who rethinks a task from one who does it.
	Replans bool
}

// Name is what the caller's calls are counted and stored under.
func (c Caller) Name() string {
	switch {
	case c.Replans:
		return "replan"
	case c.Angle != "" && c.Angle != change.General:
		return string(c.Role) + "-" + string(c.Angle)
	}
	return string(c.Role)
}

// CallerOf returns who takes a step, if that is an agent.
func CallerOf(c *change.Change, step change.Step) (caller Caller, isAgent bool) {
	t := c.Task(step.Task)
	switch {
	case step.Action == change.Inspect:
		return Caller{Role: job.Reviewer, Angle: step.Angle}, true
	case step.Action == change.Replan:
		return Caller{Role: job.Planner, Replans: true}, true
	case step.Action != change.Build:
		return Caller{}, false
	case c.MethodOf(t).ByPlanner:
		return Caller{Role: job.Planner}, true
	case t.Phase == change.Testing:
		return Caller{Role: job.Tester}, true
	}
	return Caller{Role: job.Builder}, true
}

// JobID returns the id of a caller's next call for a task.
func JobID(c *change.Change, t *change.Task, caller Caller) string {
	return c.Key() + "/" + c.NextCall(t, caller.Name())
}

// New returns the job that gives a caller a prompt, in a checkout of a commit.
func New(p *project.Project, s prompt.Subject, caller Caller, commit git.ID, given prompt.Prompt) job.Job {
	call := &job.Call{
		Agent: agentFor(s, caller.Role), Task: s.Task.ID, Prompt: given.Text, Files: given.Files,
		Hidden:   s.Settings.Protect.Hidden,
		Commands: append(slices.Sorted(maps.Values(s.Settings.GateCommands())), s.Task.Verify...),
		Branch:   s.Change.Branch(), Target: s.Change.Target, Base: s.Task.Base,
	}
	if price, known := s.Settings.Prices[call.Agent.Model]; known {
		call.Price = &price
	}
	return job.Job{
		ID: JobID(s.Change, s.Task, caller), Role: caller.Role, Commit: commit,
		Site: job.SiteOf(p.Dir, s.Settings), Call: call,
	}
}

// NewForDraft is New for a reviewer's call about a change that has no base yet. It works on the target itself.
func NewForDraft(p *project.Project, s prompt.Subject, target project.Target, given prompt.Prompt) job.Job {
	made := New(p, s, Caller{Role: job.Reviewer}, target.Commit, given)
	made.Call.Target, made.Call.Base = target.Branch, target.Commit
	made.Call.Allowance = s.Settings.TaskAllowance()
	return made
}

// agentFor returns who plays a role.
func agentFor(s prompt.Subject, role job.Role) config.Agent {
	c, color := s.Change, s.Change.Color
	// Until a gate has seen its paths, a change is not known to be green. Competing tasks write code, whatever lands.
	mayBeCode := c.Type != spec.Docs || c.Recipe.Competing
	if color == risk.Green && c.Gate() == nil && mayBeCode {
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
