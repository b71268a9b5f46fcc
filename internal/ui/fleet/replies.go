package fleet

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/run/job"
)

var errNoReply = errors.New("a job's reply is gone from the remote")

// receive takes a job's reply off the remote, and keeps it if it is a call's.
func (r *runner) receive(ctx context.Context, folder string) (job.Result, error) {
	_, parcel, err := r.courier.collect(ctx, folder)
	if err != nil {
		return job.Result{}, unreachable(err)
	}
	if parcel == "" {
		return job.Result{}, errNoReply
	}
	answer, err := unpack[reply](r.repo, parcel)
	const notFound = 127
	unfit := []job.Class{job.Broken, job.BadLogin, job.SetupFailed}
	if answer.Result.Exit == notFound || slices.Contains(unfit, answer.Result.Class) {
		message := "a program, a login or the setup failed on the worker " + answer.Worker
		r.warnOnce(answer.Worker, finding.Warn("worker_unfit", message, "look for the cause on that machine"))
	}
	if err == nil && answer.Logs != nil {
		err = r.keep(ctx, &answer)
	}
	if err == nil {
		r.courier.discard(folder)
	}
	return answer.Result, err
}

func (r *runner) keep(ctx context.Context, answer *reply) error {
	result := &answer.Result
	if answer.Call == nil || !filepath.IsLocal(answer.ID) {
		return finding.New("fleet_failed", "a worker's reply names no call", "install the same sluice-fleet everywhere")
	}
	if stored, kept := r.Stored(answer.ID); kept {
		*result = stored
		return nil
	}
	// The work is committed again here, as the user and with their signature.
	if result.Commit != "" && result.Commit != result.From {
		tree, err := r.repo.TreeOf(result.Commit)
		if err == nil {
			result.Commit, err = r.repo.Commit(ctx, tree, answer.Call.Message, answer.Call.Parent)
		}
		if err != nil {
			return err
		}
	}
	for _, suffix := range logSuffixes {
		redacted := r.repo.Secrets.RedactOutput(string(answer.Logs[suffix]))
		if err := document.WriteAtomic(r.Output(answer.ID, suffix), []byte(redacted), false); err != nil {
			return err
		}
	}
	return r.Keep(answer.ID, *result)
}

// harvest keeps the replies that came while no run was there, and drops the refs of all that is not running.
func (r *runner) harvest(ctx context.Context) error {
	refs, err := list(ctx, r.courier.Remote, r.home+"/")
	for ref := range refs {
		folder := path.Dir(ref)
		if ref != folder+orderRef || err != nil {
			continue
		}
		if run := r.client.GetActivityHandle(client.GetActivityHandleOptions{ActivityID: folder}); running(ctx, run) {
			if r.dropped(ctx, folder) {
				_ = cancel(ctx, run) // it may have ended
			}
			continue
		}
		if _, err = r.receive(ctx, folder); errors.Is(err, errNoReply) {
			err = nil
			r.courier.discard(folder)
		}
	}
	return cmp.Or(err, unreachable(r.courier.post(ctx, nil)))
}

// dropped reports whether a job is a call for a change that has since been rejected.
func (r *runner) dropped(ctx context.Context, folder string) bool {
	parcel, _, err := r.courier.collect(ctx, folder)
	if err != nil || parcel == "" {
		return false
	}
	o, err := unpack[order](r.repo, parcel)
	if err != nil || o.Job.Call == nil {
		return false
	}
	change, _ := r.Store.ByKey(path.Dir(o.Job.ID)) // the run reports a record that cannot be read
	return change != nil && !change.Open()
}

// running is true also where Temporal cannot say.
func running(ctx context.Context, run client.ActivityHandle) bool {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	found, err := run.Describe(ctx, client.DescribeActivityOptions{})
	if _, unknown := errors.AsType[*serviceerror.NotFound](err); unknown {
		return false
	}
	return err != nil || found.Status == enums.ACTIVITY_EXECUTION_STATUS_RUNNING
}
