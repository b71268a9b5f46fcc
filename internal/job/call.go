package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"sluice/internal/agent"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/workspace"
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
	s := newSeat(w, job)
	result, err := l.prepare(ctx, s, copies)
	// A builder whose earlier attempt broke the setup must get in to repair it.
	repairable := result.Class == SetupFailed && job.Commit != job.Call.Base
	if err != nil || result.Class != "" && !repairable {
		return result, err
	}
	call := agent.NewCall(job.Call.Agent)
	order, err := l.brief(s, call)
	if err != nil {
		return Result{}, err
	}
	note, err := json.Marshal(underWay{job, s.added})
	if err == nil {
		err = w.Begin(note)
	}
	if err != nil {
		return Result{}, err
	}
	started()
	ending, err := watch(ctx, s, call, order)
	if err != nil {
		ending = proc.Ending{Exit: -1, Fault: err.Error()}
	}
	return l.finish(context.WithoutCancel(ctx), s, call, ending)
}

// brief writes the prompt and the named files, and returns the program to run.
func (l *Local) brief(s *seat, call *agent.Call) (proc.Order, error) {
	job := s.job
	// The agent gets a copy, since the record is not for it to know or touch.
	promptFile, kept := filepath.Join(s.Temp, "prompt.md"), l.output(job.ID, ".prompt.md")
	var files []workspace.File
	for name, content := range job.Call.Files {
		files = append(files, workspace.File{Path: path.Join(job.Dir, FilesDir, name), Content: []byte(content), Mode: 0o644})
		s.added = append(s.added, path.Join(job.Dir, FilesDir, name))
	}
	prompt := []byte(job.Call.Prompt)
	if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o700), os.WriteFile(kept, prompt, 0o600), os.WriteFile(promptFile, prompt, 0o600), s.Put(files)); err != nil {
		return proc.Order{}, err
	}
	invocation, err := call.Invoke(agent.Request{Agent: job.Call.Agent, PromptFile: promptFile, ReadOnly: job.Role == Reviewer, Commands: job.Call.Commands})
	env := append([]string{"SLUICE_TASK=" + job.Call.Task}, invocation.Env...)
	if self, err := os.Executable(); err == nil && proc.Find("sluice") == "" {
		env = append(env, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(self)) // for `sluice check`
	}
	order := s.order(invocation.Argv, env)
	order.Stdin, order.Stdout, order.Stderr = promptFile, l.output(job.ID, ".raw"), l.output(job.ID, ".err")
	return order, err
}

// watch runs the agent and reads along, to end early a call that cannot succeed.
func watch(ctx context.Context, s *seat, call *agent.Call, order proc.Order) (proc.Ending, error) {
	const interval = 250 * time.Millisecond
	running, stop := context.WithCancel(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		defer stop()
		for !call.Follow(order.Stdout, false) {
			select {
			case <-running.Done():
				return
			case <-time.After(interval):
			}
		}
	}()
	ending, err := s.Run(running, order)
	stop()
	<-watched
	return ending, err
}

// finish turns an ended call into a stored result. Whatever a builder wrote is committed, however
// the call ended.
func (l *Local) finish(ctx context.Context, s *seat, call *agent.Call, ending proc.Ending) (Result, error) {
	job := s.job
	reply := call.Reply(l.output(job.ID, ".raw"), tail(l.output(job.ID, ".err")), ending.Exit, ending.Took)
	result := s.resultOf(ending)
	if reply.Fault == agent.BadLogin || result.Class == "" {
		result.Class, result.Message = Class(reply.Fault), reply.Message
	}
	result.Text, result.Session, result.Usage = reply.Text, reply.Session, reply.Usage
	result.Agent, result.Model, result.From = agent.Name(job.Call.Agent), reply.Model, job.Commit
	if job.Role == Builder {
		var err error
		result.Commit, err = l.commitWork(ctx, s)
		if errors.Is(err, workspace.ErrDestroyed) {
			result.Commit, result.Class, result.Message = job.Commit, cmp.Or(result.Class, Failed), err.Error()
		} else if err != nil {
			return Result{}, fmt.Errorf("keep the work of %s, which is still in %s: %w", job.ID, s.Root, err)
		}
	}
	if result.Class == Failed && result.Commit == job.Commit && (ending.Exit == exitNotFound || ending.Exit == exitNotExecutable) {
		result.Class = Broken
	}
	if err := os.WriteFile(l.output(job.ID, ".md"), []byte(reply.Text+"\n"), 0o600); err != nil {
		return Result{}, err
	}
	if err := writeResult(l.output(job.ID, ".json"), result, true); err != nil {
		return Result{}, err
	}
	return result, s.Finish()
}

func (l *Local) commitWork(ctx context.Context, s *seat) (git.ID, error) {
	repo := l.project.Repo
	tree, err := s.Snapshot(ctx, s.job.Commit, s.added)
	if err != nil {
		return "", err
	}
	if before, err := repo.TreeOf(s.job.Commit); err != nil || before == tree {
		return s.job.Commit, err
	}
	return repo.Commit(ctx, tree, s.job.Call.Message, s.job.Call.Parent)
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
		if _, err := os.Stat(l.output(note.Job.ID, ".raw")); stored || err != nil {
			return w.Finish() // all but done, or never begun
		}
		s := newSeat(w, note.Job)
		s.added = note.Added
		_, err := l.finish(ctx, s, agent.NewCall(note.Job.Call.Agent), w.LastEnding())
		return err
	})
}
