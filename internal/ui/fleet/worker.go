package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/run/job"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// machine is one worker: a copy of the repository, and a local runner for each project in it.
type machine struct {
	config.Worker
	client  client.Client
	courier *courier
	tell    func(string)

	jobs     sync.WaitGroup
	mu       sync.Mutex
	runners  map[string]*job.Local
	projects []*project.Project
}

// Serve does jobs until ctx is done. tell gets a line for each.
func Serve(ctx context.Context, settings config.Worker, tell func(string)) error {
	m := &machine{Worker: settings, tell: tell, runners: map[string]*job.Local{}}
	defer m.close()
	lock, err := m.takeFolder()
	if err != nil {
		return err
	}
	defer lock.Close()
	mirror, err := git.OpenMirror(ctx, m.Dir)
	if err != nil {
		return fmt.Errorf("open the worker's copy of the repository: %w", err)
	}
	defer mirror.Close()
	m.courier = newCourier(mirror.Repo, m.Remote)
	if _, err := list(ctx, m.courier.Remote, namespace); err != nil {
		return err
	}
	// Its commits only carry files, and are made again by the user.
	upkeep := [][]string{
		{"config", "user.name", "Sluice"},
		{"config", "user.email", "sluice@localhost"},
		{"config", "commit.gpgsign", "false"},
		{"gc", "--auto", "--quiet"},
	}
	for _, args := range upkeep {
		if _, err := mirror.Run(ctx, args...); err != nil {
			return fmt.Errorf("set up the worker's copy of the repository: %w", err)
		}
	}
	m.client, err = dial(ctx)
	if err != nil {
		return err
	}
	defer m.client.Close()
	var workers []worker.Worker
	for k, slots := range map[kind]int{agentJobs: m.Agents, gateJobs: m.Gates} {
		if slots == 0 {
			continue
		}
		jobs := worker.New(m.client, k.queue(m.Queue), worker.Options{
			DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: slots, WorkerStopTimeout: patience,
		})
		jobs.RegisterActivityWithOptions(m.serve, activity.RegisterOptions{Name: jobName})
		probing := worker.Options{DisableWorkflowWorker: true, MaxConcurrentActivityTaskPollers: 1}
		probes := worker.New(m.client, k.probeQueue(m.Queue), probing)
		probes.RegisterActivityWithOptions(m.sees, activity.RegisterOptions{Name: probeName})
		workers = append(workers, jobs, probes)
	}
	for _, w := range workers {
		if err := w.Start(); err != nil {
			return fmt.Errorf("start taking jobs: %w", err)
		}
		defer w.Stop()
	}
	confinement, why := job.Confinement(config.Sandbox{})
	tell(fmt.Sprintf("Serving %d agent and %d gate jobs at once on the queue %q, in %s. Sandbox: %s",
		m.Agents, m.Gates, m.Queue, m.Dir, cmp.Or(why, string(confinement))))
	<-ctx.Done()
	return nil
}

// takeFolder locks the worker's folder, or the first that no other worker has.
func (m *machine) takeFolder() (*flock.Flock, error) {
	for n, named := 1, m.Dir != ""; ; n++ {
		if !named {
			m.Dir = filepath.Join(workspace.Home(), "fleet", fmt.Sprintf("%.5x.%d", sha256.Sum256([]byte(m.Remote)), n))
		}
		lock := flock.New(filepath.Join(m.Dir, ".worker.lock"))
		folder := document.Folder(m.Dir)
		if folder.Exists(".git") && !folder.Exists(filepath.Base(lock.Path())) {
			const fix = "name a folder that is new, or that holds only the files of workspace.copy"
			return nil, finding.Usage("usage", m.Dir+" is a repository that no worker made", fix)
		}
		if err := os.MkdirAll(m.Dir, 0o700); err != nil {
			return nil, fmt.Errorf("make the worker's folder: %w", err)
		}
		held, err := lock.TryLock()
		if held || err != nil {
			return lock, err
		}
		if named {
			return nil, finding.Usage("usage", "another worker has "+m.Dir, "give each its own --dir")
		}
	}
}

func (m *machine) close() {
	m.jobs.Wait()
	for _, runner := range m.runners {
		runner.Close()
	}
	for _, p := range m.projects {
		p.Close()
	}
}

// runner returns that of the project in a folder of the repository.
func (m *machine) runner(ctx context.Context, dir string) (*job.Local, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.runners[dir] != nil {
		return m.runners[dir], nil
	}
	ctx = context.WithoutCancel(ctx)
	p, err := project.Open(ctx, m.Dir)
	if err != nil {
		return nil, err
	}
	m.projects = append(m.projects, p)
	if err := p.SetRoot(filepath.Join(p.Repo.Top, dir)); err != nil {
		return nil, err
	}
	p.Store.Prune(record.KeptBytes)
	m.runners[dir] = job.NewLocalOf(p, max(m.Agents, 1), max(m.Gates, 1))
	return m.runners[dir], m.runners[dir].Recover(ctx)
}

func (m *machine) sees(ctx context.Context, ref string) error {
	refs, err := list(ctx, m.courier.Remote, path.Dir(ref)+"/")
	if err == nil && refs[ref] == "" {
		err = errors.New("its remote lacks what this run pushed")
	}
	return forHistory(err)
}

// lacking is a fault that only a person can mend, so the job is not tried again.
type lacking struct{ error }

func forHistory(err error) error {
	if err == nil {
		return nil
	}
	_, final := errors.AsType[lacking](err)
	options := temporal.ApplicationErrorOptions{NonRetryable: final}
	return temporal.NewApplicationErrorWithOptions(scrubbed(err), "", options)
}

// serve does the job in a folder of refs, and leaves its reply there.
func (m *machine) serve(ctx context.Context, folder string) error {
	m.jobs.Add(1)
	defer m.jobs.Done()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(m.beat(ctx)) }()
	err := m.do(ctx, folder)
	if err != nil {
		m.tell(path.Base(folder) + "  " + scrubbed(err))
	}
	return forHistory(err)
}

// beat sends heartbeats until Temporal cancels the job or has given it to another. The SDK's own way would
// end the job as soon as one heartbeat is late.
func (m *machine) beat(ctx context.Context) error {
	for ctx.Err() == nil {
		time.Sleep(time.Second)
		sending, stop := context.WithTimeout(ctx, patience)
		err := m.client.RecordActivityHeartbeat(sending, activity.GetInfo(ctx).TaskToken)
		stop()
		if _, gone := errors.AsType[*serviceerror.NotFound](err); gone || temporal.IsCanceledError(err) {
			return err
		}
	}
	return nil
}

func (m *machine) do(ctx context.Context, folder string) error {
	if !strings.HasPrefix(folder, namespace) || path.Clean(folder) != folder || strings.ContainsAny(folder, "*: ") {
		return errors.New("this names no job")
	}
	parcel, replied, err := m.courier.collect(ctx, folder, path.Dir(path.Dir(folder)+baseRef)+"/*")
	switch {
	case err != nil || replied != "": // an earlier try got that far
		return err
	case parcel == "":
		return errors.New("the worker's remote lacks this job")
	}
	o, err := unpack[order](m.courier.Repo, parcel)
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // the folder is a clue too
	for _, name := range o.Copies {
		name = path.Join(o.Job.Dir, name)
		if !document.Folder(m.Dir).Exists(name) {
			return lacking{fmt.Errorf("the worker on %s lacks %s of workspace.copy in its --dir", host, name)}
		}
	}
	runner, err := m.runner(ctx, o.Job.Dir)
	if err != nil {
		return err
	}
	runner.ForgetCopies()
	j := o.Job
	answer := reply{ID: o.Job.ID, Call: o.Job.Call, Worker: host + ":" + m.Dir}
	if j.Call != nil {
		j.ID = path.Base(path.Dir(folder)) + "." + path.Base(folder) + "/call"
		j.Call.Prompt = o.Prompt
		j.Call.Files = o.Files
	}
	m.tell(fmt.Sprintf("%s  %s %s", path.Base(folder), j.Role, o.Job.ID))
	answer.Result, err = runner.Submit(ctx, j, nil)
	if err != nil {
		return err
	}
	if _, kept := runner.Stored(j.ID); kept && j.Call != nil {
		answer.Logs = map[string][]byte{}
		for _, suffix := range logSuffixes {
			answer.Logs[suffix], _ = os.ReadFile(runner.Output(j.ID, suffix)) // a log is no reason to lose the work
		}
	}
	// What a cut-off call has done is worth sending only to a run that asked for its end. Another worker
	// may have the job by now.
	unasked := ctx.Err() != nil && !temporal.IsCanceledError(context.Cause(ctx))
	if answer.Result.Class == job.Interrupted && (j.Call == nil || unasked) {
		return errors.New("the worker was stopped")
	}
	parcel, err = pack(m.courier.Repo, answer, answer.Result.Commit)
	if err == nil {
		err = m.courier.post(ctx, map[string]git.ID{folder + replyRef: parcel})
	}
	if err == nil && j.Call != nil {
		err = os.RemoveAll(runner.Store.Folder(path.Dir(j.ID)))
	}
	return err
}
