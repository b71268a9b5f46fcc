package deliver

import (
	"context"
	"fmt"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/run/agent"
	"sluice/internal/run/agentcall"
	"sluice/internal/run/job"
	"sluice/internal/run/prompt"
)

// buildJob returns the call of the builder, the tester or the planner who is to work on a task.
func (s *scheduler) buildJob(ctx context.Context, subject prompt.Subject, caller agentcall.Caller) (job.Job, error) {
	c, t := subject.Change, subject.Task
	var err error
	if subject.Claims, err = s.claims.seen(ctx, s.project); err != nil {
		return job.Job{}, err
	}
	given, err := prompt.Builder(subject)
	if err != nil {
		return job.Job{}, err
	}
	start, err := s.startingPoint(ctx, subject)
	if err != nil {
		return job.Job{}, fmt.Errorf("prepare the files for %s: %w", t.ID, err)
	}
	made := agentcall.New(s.project, subject, caller, start, given)
	call := made.Call
	call.Parent = t.AttemptBase
	call.Admitted = c.Admitted
	call.Message = commitmsg.Of(c).Work(t)
	if t.Phase == change.Testing {
		call.Message = commitmsg.Of(c).Tests()
	}
	if t.Session != nil && t.Session.Agent == agent.Name(call.Agent) {
		call.Session = t.Session
	}
	return made, nil
}

// startingPoint returns the task's head with what an earlier attempt should have left alone put back: protected
// files, and the tester's.
func (s *scheduler) startingPoint(ctx context.Context, subject prompt.Subject) (git.ID, error) {
	c, t := subject.Change, subject.Task
	restoring := git.Restoring{From: t.Base, In: t.Head, Parent: t.AttemptBase, Message: commitmsg.Of(c).Work(t)}
	restoring.Paths = func(path string) bool {
		return !c.MethodOf(t).ByPlanner && risk.Protected(subject.Settings, s.project.FromRepo(path))
	}
	start, err := s.project.Repo.Restore(ctx, restoring)
	if err != nil {
		return "", err
	}
	restoring.From, restoring.In = t.AttemptBase, start
	restoring.Paths = func(path string) bool { return c.TesterFiles[path] != "" }
	return s.project.Repo.Restore(ctx, restoring)
}
