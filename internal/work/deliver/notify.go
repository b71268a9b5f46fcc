package deliver

import (
	"sync"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// notifier runs the user's command when something needs a person.
type notifier struct {
	project  *project.Project
	command  string
	observer Observer
	sent     sync.WaitGroup

	mu   sync.Mutex
	told map[change.Hold]bool
}

// about tells of a change's new holds, once each.
func (n *notifier) about(c *change.Change) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, hold := range c.Holds() {
		// A spike's variants are for comparing, so those wait for the last one.
		if hold.Kind == change.Variant {
			hold.Reason, hold.Detail = "its variants are there to choose from", ""
		}
		key := hold
		key.Task = c.ID
		if !n.told[key] && (hold.Kind != change.Variant || !c.Active()) {
			n.told[key] = true
			n.send(c.ID, string(hold.Kind.State()), c.ID+": "+hold.Reason)
		}
	}
}

func (n *notifier) send(id, state, message string) {
	n.sent.Go(func() {
		for _, failure := range finding.From(n.project.Notify(n.command, id, state, message)) {
			n.observer.Notice(failure)
		}
	})
}
