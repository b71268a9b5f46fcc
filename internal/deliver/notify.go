package deliver

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"sluice/internal/finding"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/record"
)

// notifier runs the user's command when something needs a person. The command is the user's own and
// runs none of an agent's code, so it is not confined.
type notifier struct {
	project  *project.Project
	command  string
	observer Observer
	sent     sync.WaitGroup

	mu   sync.Mutex
	told map[record.Hold]bool
}

// about tells of a change's new holds, once each.
func (n *notifier) about(change *record.Change) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, hold := range change.Holds() {
		// A spike's variants are for comparing, so those wait for the last one.
		if hold.Kind == record.Variant {
			hold.Reason, hold.Detail = "its variants are there to choose from", ""
		}
		key := hold
		if key.Task = change.ID; !n.told[key] && (hold.Kind != record.Variant || !change.Active()) {
			n.told[key] = true
			n.send(change.ID, string(hold.Kind.State()), change.ID+": "+hold.Reason)
		}
	}
}

func (n *notifier) send(id, state, message string) {
	const patience = 30 * time.Second
	if n.command == "" {
		return
	}
	n.sent.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		argv, env, err := proc.Shell("exec >/dev/null 2>&1; "+n.command, proc.Values{"message": {message}})
		if err == nil {
			env = slices.Concat(os.Environ(), env, []string{"SLUICE_CHANGE=" + id, "SLUICE_STATE=" + state, "SLUICE_MESSAGE=" + message})
			_, err = proc.Cmd{Argv: argv, Dir: n.project.Root, Env: env}.Output(ctx)
		}
		if err != nil {
			n.observer.Notice(finding.Warn("notify_failed", "the notify command failed: "+err.Error(), "try it in a terminal"))
		}
	})
}
