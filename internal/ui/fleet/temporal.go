package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/temporal"
	"google.golang.org/grpc/codes"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/secret"
	"sluice/internal/run/job"
)

// kind is a kind of job. Each has a queue of its own, so that a worker may serve only one.
type kind string

const (
	agentJobs kind = "agent"
	gateJobs  kind = "gate"
)

var kinds = []kind{agentJobs, gateJobs}

func kindOf(j job.Job) kind {
	if j.Call != nil {
		return agentJobs
	}
	return gateJobs
}

func (k kind) queue(fleet string) string { return fleet + "-" + string(k) }

// probeQueue is answered also by a worker whose slots are all taken.
func (k kind) probeQueue(fleet string) string { return k.queue(fleet) + "-probe" }

// Names of the activities. Each job is one, so there is no workflow.
const (
	jobName   = "SluiceJob"
	probeName = "SluiceProbe"
)

// patience is how long a server, a remote or a worker may take to show that it is there.
const patience = 5 * time.Second

// jobOptions has Temporal give a job to one worker after another, until one finishes it. All that it
// learns of the job is the folder of its refs.
func jobOptions(j job.Job, folder string, fleet config.Fleet) client.StartActivityOptions {
	const tries, transfers = 6, 30 * time.Minute
	return client.StartActivityOptions{
		ID:                       folder,
		TaskQueue:                kindOf(j).queue(fleet.QueueName()),
		ActivityIDConflictPolicy: enums.ACTIVITY_ID_CONFLICT_POLICY_USE_EXISTING,
		StartToCloseTimeout:      2*j.Timeout + transfers,
		HeartbeatTimeout:         fleet.Silence(),
		RetryPolicy:              &temporal.RetryPolicy{MaximumAttempts: tries},
	}
}

// ask has a worker of one kind look for a ref on its remote.
func ask(ctx context.Context, c client.Client, k kind, queue, ref string) error {
	probe, err := c.ExecuteActivity(ctx, client.StartActivityOptions{
		ID: rand.Text(), TaskQueue: k.probeQueue(queue),
		ScheduleToStartTimeout: patience, StartToCloseTimeout: 2 * patience,
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	}, probeName, ref)
	if err != nil {
		return refused(err)
	}
	switch err := probe.Get(ctx, nil); {
	case away(err):
		return refused(err)
	case said(err) != "":
		const fix = "give every worker on this queue the remote that this run pushes to"
		return finding.Usage("worker_remote", fmt.Sprintf("a worker for %s jobs says: %s", k, said(err)), fix)
	case err != nil:
		message := fmt.Sprintf("no worker serves %s jobs on the queue %q", k, queue)
		return finding.Usage("no_worker", message, "start one: sluice-fleet worker --remote URL --queue "+queue)
	}
	return nil
}

// away reports whether an error says that the server could not be reached.
func away(err error) bool {
	code := serviceerror.ToStatus(err).Code()
	return code == codes.Unavailable || code == codes.DeadlineExceeded || errors.Is(err, context.DeadlineExceeded)
}

// persist makes a request again for as long as the server is away.
func persist(ctx context.Context, request func() error) error {
	err := request()
	for ; away(err) && ctx.Err() == nil; err = request() {
		time.Sleep(time.Second)
	}
	return err
}

func refused(err error) error {
	if away(err) {
		return finding.Usage("no_server", "the Temporal server does not answer", "start it again; nothing is lost")
	}
	const fix = "check TEMPORAL_NAMESPACE, and that the server is 1.31 or later, with standalone activities on; " +
		"nothing is lost"
	return finding.Usage("no_server", "Temporal takes no work: "+scrubbed(err), fix)
}

// said returns the words of the worker that an error comes from, or "".
func said(err error) string {
	if own, is := errors.AsType[*temporal.ApplicationError](err); is {
		return own.Message()
	}
	return ""
}

// scrubbed returns an error's words for Temporal's history: short, and without secrets.
func scrubbed(err error) string {
	text := regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(secret.NewKnown(os.Environ()).Redact(err.Error()), "://")
	return finding.Line(text, 400)
}

// dial connects as Temporal's own programs do: by the TEMPORAL_ variables and its profile file.
func dial(ctx context.Context) (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		const fix = "correct the TEMPORAL_ variables, or the profile"
		return nil, finding.Usage("fleet_settings", "Temporal's settings: "+scrubbed(err), fix)
	}
	options.Logger = slog.New(slog.DiscardHandler)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		address := cmp.Or(options.HostPort, client.DefaultHostPort)
		return nil, finding.Usage("no_server", "no Temporal server answers at "+address+": "+scrubbed(err),
			"start one with `temporal server start-dev`, or set TEMPORAL_ADDRESS")
	}
	return c, nil
}

// list returns the remote's refs under a prefix, and so shows that it can be reached.
func list(ctx context.Context, remote git.Remote, prefix string) (map[string]git.ID, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	refs, err := remote.Refs(ctx, prefix)
	return refs, unreachable(cmp.Or(ctx.Err(), err))
}

func unreachable(err error) error {
	if err == nil {
		return nil
	}
	fix := "name one that takes pushes without asking for a password; nothing is lost"
	if strings.Contains(err.Error(), "shallow update") {
		fix = "this clone is shallow, and the remote lacks its history: git fetch --unshallow"
	}
	return finding.Usage("no_remote", "the fleet's git remote cannot be used: "+scrubbed(err), fix)
}
