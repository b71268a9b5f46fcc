package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/proc"
	"sluice/internal/run/agent"
	"sluice/internal/run/workspace"
)

// underWay is what a workspace notes about the call in it, so that another process can finish it.
type underWay struct {
	Job   Job      `json:"job"`
	Added []string `json:"added"`
}

func (l *Local) call(ctx context.Context, job Job, copies copies, started func()) (Result, error) {
	w, err := l.agents.Take(ctx, false)
	if err != nil {
		return Result{}, err
	}
	defer l.agents.Release(w)
	j := l.place(job, w)
	result, err := l.prepare(ctx, j, copies)
	// A builder whose earlier attempt broke the setup must get in to repair it.
	repairable := result.Class == SetupFailed && job.Commit != job.Call.Base
	if err != nil || result.Class != "" && !repairable {
		return result, err
	}
	defer j.stopServices()
	if job.Call.Parent != "" && !repairable {
		if err := j.startServices(ctx); err != nil {
			return Result{}, err
		}
	}
	call := agent.NewCall(job.Call.Agent, job.Call.Session, j.agentHome())
	program, err := l.brief(j, call)
	if err != nil {
		return Result{}, err
	}
	note, err := json.Marshal(underWay{job, j.added})
	if err == nil {
		err = w.Begin(note)
	}
	if err != nil {
		return Result{}, err
	}
	started()
	ending, err := watch(ctx, j, call, program)
	if err != nil {
		// The warden was killed, perhaps just after the agent had ended.
		if ending = w.LastEnding(); ending.Stopped {
			ending = proc.Ending{Exit: -1, Fault: err.Error()}
		}
	}
	j.stopServices() // they may write to the workspace
	return l.finish(context.WithoutCancel(ctx), j, call, ending)
}

// watch runs the agent and reads along, to end early a call that cannot succeed or has spent its allowance.
func watch(ctx context.Context, j *placedJob, call *agent.Call, program proc.Program) (proc.Ending, error) {
	const interval = 250 * time.Millisecond
	running, stop := context.WithCancel(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		defer stop()
		for !call.Follow(program.Stdout, false) && !j.job.Call.spends(call) {
			select {
			case <-running.Done():
				return
			case <-time.After(interval):
			}
		}
	}()
	ending, err := j.Run(running, program)
	stop()
	<-watched
	return ending, err
}

// spends reports whether a call has used up its allowance.
func (c *Call) spends(call *agent.Call) bool {
	return call.Spent().Priced(c.Price).Exhausts(c.Allowance)
}

// finish turns an ended call into a stored result. Whatever a builder wrote is committed, however
// the call ended.
func (l *Local) finish(ctx context.Context, j *placedJob, call *agent.Call, ending proc.Ending) (Result, error) {
	job, stdout, stderr := j.job, l.Output(j.job.ID, ".raw"), l.Output(j.job.ID, ".err")
	reply := call.Reply(stdout, Tail(stderr, tailBytes), ending.Exit, ending.Took)
	spoke := agent.ReadVerdict(reply.Text).Given || agent.ReadHandoff(reply.Text).Status != ""
	if spoke && ending.Exit == 0 && reply.Fault == "" {
		ending.Stopped = false // the signal came as it was ending anyway
	}
	result := j.resultOf(ending)
	switch {
	case ending.Stopped && job.Call.spends(call):
		result.Class = OverBudget
		// An agent that was stopped while it retried against its provider did not run out of time itself.
	case result.Class == "", reply.Fault == agent.BadLogin, reply.Fault == agent.UsageLimit,
		reply.Fault == agent.Unavailable && !ending.TimedOut:
		result.Class, result.Message, result.ResetAt = Class(reply.Fault), reply.Message, reply.ResetAt
	}
	failed := result.Class == Failed || result.Class == TimedOut
	if ending.NoRoom && !spoke || failed && cmp.Or(j.needRoom(), document.NeedRoom(filepath.Dir(stdout))) != nil {
		result.Class = Interrupted // by a full disk
	}
	j.noteDenials(&result, Tail(stderr, scannedBytes)+"\n"+Tail(stdout, scannedBytes))
	result.Text, result.Session, result.Usage = reply.Text, reply.Session, reply.Usage.Priced(job.Call.Price)
	result.Agent = agent.Name(job.Call.Agent)
	result.Model = cmp.Or(reply.Model, job.Call.Agent.Model)
	result.From = job.Commit
	for _, log := range []string{stdout, stderr} {
		shorten(log)
		if err := j.repo.Secrets.RedactFile(log); err != nil {
			return Result{}, err
		}
	}
	if job.Call.Parent != "" {
		if err := l.commitWork(ctx, j, &result); errors.Is(err, workspace.ErrDestroyed) {
			result.Commit, result.Class, result.Message = job.Commit, cmp.Or(result.Class, Failed), err.Error()
		} else if err != nil {
			return Result{}, fmt.Errorf("keep the work of %s, which is still in %s: %w", job.ID, j.Root, err)
		}
	}
	couldNotStart := ending.Exit == exitNotFound || ending.Exit == exitNotExecutable
	if result.Class == Failed && result.Commit == job.Commit && couldNotStart {
		result.Class = Broken
	}
	result = result.redacted(j.repo.Secrets)
	if err := os.WriteFile(l.Output(job.ID, ".md"), []byte(result.Text+"\n"), 0o600); err != nil {
		return Result{}, err
	}
	if err := l.Keep(job.ID, result); err != nil {
		return Result{}, err
	}
	return result, errors.Join(j.Finish(), j.clearAgentHome())
}

// Recover stores the results of the calls that were under way when an earlier Sluice died, so that
// their work is kept and a finished one is not paid for again.
func (l *Local) Recover(ctx context.Context) error {
	return l.agents.Recover(func(w *workspace.Workspace) error {
		var note underWay
		if json.Unmarshal(w.Unfinished(), &note) != nil || note.Job.Call == nil {
			return w.Finish()
		}
		_, stored := l.Stored(note.Job.ID)
		if _, err := os.Stat(l.Output(note.Job.ID, ".raw")); stored || err != nil {
			return w.Finish() // all but done, or never begun
		}
		j := l.place(note.Job, w)
		j.added = note.Added
		call := agent.NewCall(note.Job.Call.Agent, note.Job.Call.Session, j.agentHome())
		_, err := l.finish(ctx, j, call, w.LastEnding())
		return err
	})
}
