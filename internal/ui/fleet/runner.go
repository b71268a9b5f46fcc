package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// runner is the job.Runner that sends jobs to the fleet.
type runner struct {
	job.Results
	repo     *git.Repo
	client   client.Client
	courier  *courier
	fleet    config.Fleet
	notice   func(finding.Finding)
	warned   sync.Map
	checkout document.Folder
	// home holds this checkout's refs on the remote.
	home    string
	waiting atomic.Int64
	stop    context.CancelFunc
}

// Connect returns a runner once the server, the remote and workers of both kinds have answered. base is the
// commit that the run builds on. notice is told if the workers go away.
func Connect(
	ctx context.Context, p *project.Project, settings config.Fleet, base git.ID, notice func(finding.Finding),
) (_ job.Runner, err error) {
	r := &runner{
		Results: job.Results{Store: p.Store}, repo: p.Repo, courier: newCourier(p.Repo, settings.RemoteName()),
		fleet: settings, notice: notice, checkout: document.Folder(p.Root),
	}
	r.home, err = homeOf(p)
	if err != nil {
		return nil, err
	}
	r.client, err = dial(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.harvest(ctx); err != nil {
		r.client.Close()
		return nil, err
	}
	var watching context.Context
	watching, r.stop = context.WithCancel(ctx)
	err = unreachable(r.courier.post(ctx, map[string]git.ID{r.home + baseRef: base}))
	if err == nil {
		err = r.probe(ctx)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	go r.watch(watching)
	return r, nil
}

// homeOf gives the record a name of its own, since job ids are the same in every clone.
func homeOf(p *project.Project) (string, error) {
	file := filepath.Join(p.Store.Dir, "fleet-name")
	name, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		name = []byte(strings.ToLower(rand.Text()[:12]))
		err = document.WriteAtomic(file, name, true)
	}
	return namespace + string(name), err
}

func (r *runner) probe(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, 4*patience)
	defer stop()
	answers := make(chan error)
	for _, k := range kinds {
		go func() { answers <- ask(ctx, r.client, k, r.fleet.QueueName(), r.home+baseRef) }()
	}
	var found finding.List
	for range kinds {
		found = append(found, finding.From(<-answers)...)
	}
	slices.SortFunc(found, func(a, b finding.Finding) int { return strings.Compare(a.Message, b.Message) })
	return finding.List(slices.Compact(found)).Err()
}

// watch says so when jobs wait for a fleet that has gone. They go on when it is back.
func (r *runner) watch(ctx context.Context) {
	for told := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * patience):
		}
		if r.waiting.Load() == 0 {
			continue
		}
		found := finding.From(r.probe(ctx))
		if len(found) > 0 && !told && ctx.Err() == nil && found[0].Code != "worker_remote" {
			r.notice(finding.Warn(found[0].Code, found[0].Message+"; the run waits", found[0].Fix))
		}
		told = len(found) > 0
	}
}

// Submit implements job.Runner.
func (r *runner) Submit(ctx context.Context, j job.Job, started func()) (job.Result, error) {
	return r.Once(j, "-fleet", func() (job.Result, error) {
		r.waiting.Add(1)
		defer r.waiting.Add(-1)
		folder, err := r.send(ctx, j)
		if err != nil {
			return job.Result{}, err
		}
		var run client.ActivityHandle
		if err := persist(ctx, func() (err error) {
			run, err = r.client.ExecuteActivity(ctx, jobOptions(j, folder, r.fleet), jobName, folder)
			return err
		}); err != nil {
			return job.Result{}, cmp.Or(ctx.Err(), refused(err))
		}
		if started != nil {
			started()
		}
		if err := r.await(ctx, run); err != nil {
			if err := ctx.Err(); err != nil {
				return job.Result{}, err
			}
			message := fmt.Sprintf("the fleet could not do a %s job: %s", j.Role, cmp.Or(said(err), scrubbed(err)))
			return job.Result{}, finding.New("fleet_failed", message, "put that right, and run again; nothing is lost")
		}
		return r.receive(context.WithoutCancel(ctx), folder)
	})
}

// send puts a job's order on the remote, in a folder that a restarted run arrives at too.
func (r *runner) send(ctx context.Context, j job.Job) (folder string, err error) {
	o := order{Job: j}
	commits := []git.ID{j.Commit}
	identity := j.ID
	missing := func(name string) bool { return !r.checkout.Exists(name) }
	o.Copies = slices.DeleteFunc(slices.Clone(j.Workspace.Copy), missing)
	call := j.Call
	if call != nil {
		o.Prompt = call.Prompt
		o.Files = call.Files
		commits, identity = append(commits, call.Base, call.Parent), identity+string(j.Commit)
	}
	folder = fmt.Sprintf("%s/%s-%.10x", r.home, kindOf(j), sha256.Sum256([]byte(identity)))
	parcel, err := pack(r.repo, o, commits...)
	if err != nil {
		return "", err
	}
	return folder, unreachable(r.courier.post(ctx, map[string]git.ID{folder + orderRef: parcel}))
}

// await waits for a job. If the run is interrupted it cancels the job, and waits for what that has done so far.
func (r *runner) await(ctx context.Context, run client.ActivityHandle) error {
	if err := persist(ctx, func() error { return run.Get(ctx, nil) }); ctx.Err() == nil {
		return err
	}
	if err := cancel(ctx, run); away(err) {
		const message = "the server does not answer, so the jobs under way could not be cancelled"
		r.warnOnce("", finding.Warn("not_cancelled", message, "the next `run --fleet` takes them up"))
		return err
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), 4*patience)
	defer stop()
	return run.Get(ctx, nil)
}

func cancel(ctx context.Context, run client.ActivityHandle) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer stop()
	return run.Cancel(ctx, client.CancelActivityOptions{})
}

func (r *runner) warnOnce(about string, warning finding.Finding) {
	if _, told := r.warned.LoadOrStore(about, true); !told {
		r.notice(warning)
	}
}

// Close takes the run's refs off the remote. What it cannot, the next run does.
func (r *runner) Close() {
	r.stop()
	if r.courier.post(context.Background(), map[string]git.ID{r.home + baseRef: ""}) == nil {
		_ = r.harvest(context.Background())
	}
	r.client.Close()
}
