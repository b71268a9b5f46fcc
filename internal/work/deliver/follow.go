package deliver

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

const pollInterval = 100 * time.Millisecond

// ticket is a second run's request, left for the scheduler to take up.
type ticket struct {
	Project string  `json:"project"`
	Request Request `json:"request"`
	Fleet   bool    `json:"fleet,omitempty"`
}

func ticketDir(p *project.Project) string { return filepath.Join(p.Store.Dir, "queue") }

// scheduleOrFollow schedules if no other run does. Otherwise it queues the request with that run
// and follows along, ready to take over.
func scheduleOrFollow(ctx context.Context, p *project.Project, selected *selection, observer Observer) error {
	request := selected.Request
	lock, err := p.Store.Lock(record.SchedulerLock)
	if err != nil {
		return err
	}
	defer lock.Close()
	held, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("take the scheduler's lock: %w", err)
	}
	if !held {
		if selected.hasWork() {
			if err := selected.preflight(ctx, p); err != nil {
				return err
			}
		}
		const message = "another run is at work here; this one follows along, " +
			"and its changes go with that run or after it"
		observer.Notice(finding.Note("following", message, ""))
		taken, err := follow(ctx, p, request, selected.Items, lock, observer)
		if err != nil || !lock.Locked() {
			return err
		}
		request.Retry, request.Force = request.Retry && !taken, request.Force && !taken
		if selected, err = selectWork(p, request); err != nil {
			return err
		}
	}
	// Tickets of runs that are still there are theirs to schedule, after this one.
	if err := os.RemoveAll(ticketDir(p)); err != nil {
		return fmt.Errorf("clear the tickets of earlier runs: %w", err)
	}
	return schedule(ctx, p, selected, observer)
}

// follow returns when the items have come to rest, or with the lock held. taken says that the
// other run admitted them.
func follow(
	ctx context.Context, p *project.Project, request Request, items []source.Item, lock *flock.Flock, observer Observer,
) (taken bool, err error) {
	content, err := json.Marshal(ticket{p.Dir, request, request.Fleet != nil})
	if err != nil {
		return false, fmt.Errorf("encode the run's ticket: %w", err)
	}
	file := filepath.Join(ticketDir(p), fmt.Sprintf("%d-%d.json", time.Now().UnixNano(), os.Getpid()))
	defer os.Remove(file)
	defer os.Remove(file + takenSuffix)
	for {
		if _, err := os.Stat(file + takenSuffix); err == nil {
			taken = true
		} else if _, err := os.Stat(file); err != nil && !taken {
			_ = document.WriteAtomic(file, content, false) // a new scheduler is clearing the queue; next time round
		}
		if held, err := lock.TryLock(); held || err != nil {
			return taken, err
		}
		active := false
		for _, item := range items {
			if c, err := p.Store.Get(item.ID); err == nil && c != nil {
				show(observer, c)
				active = active || c.Active()
			}
		}
		if taken && !active {
			return true, nil
		}
		select {
		case <-ctx.Done():
			return taken, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

const takenSuffix = ".taken"

// takeTickets admits what other runs have asked for. A request for another project, branch or runner, or
// one that cannot start, is left for its own run to schedule and report.
func (s *scheduler) takeTickets(ctx context.Context, scheduled Request) {
	entries, _ := os.ReadDir(ticketDir(s.project)) // usually there is no such folder
	for _, entry := range entries {
		file := filepath.Join(ticketDir(s.project), entry.Name())
		if filepath.Ext(file) != ".json" || s.seenTickets[file] {
			continue
		}
		s.seenTickets[file] = true
		var t ticket
		content, err := os.ReadFile(file)
		if err != nil || json.Unmarshal(content, &t) != nil {
			continue
		}
		if t.Project != s.project.Dir || t.Request.Branch != scheduled.Branch || t.Fleet != (scheduled.Fleet != nil) {
			continue
		}
		t.Request.Fleet = scheduled.Fleet
		if selected, err := selectWork(s.project, t.Request); err == nil && s.enqueue(ctx, selected) == nil {
			_ = os.Rename(file, file+takenSuffix) // its run may have gone
		}
	}
}

// takeDecisions admits the run's changes again if a person has decided something or released a claim, and
// reports whether they have.
func (s *scheduler) takeDecisions(ctx context.Context, request Request) bool {
	last := s.project.Store.LastDecision()
	if ctx.Err() != nil || last.Equal(s.lastDecision) && !s.claims.freed(ctx, s.project) {
		return false
	}
	s.lastDecision = last
	// By id, so that a plan or an ask is taken up as it was recorded, and nothing new is started.
	request.Selection = source.Selection{IDs: slices.Sorted(maps.Keys(s.admitted))}
	if selected, err := selectWork(s.project, request); err == nil && len(request.IDs) > 0 {
		selected.Items = slices.DeleteFunc(selected.Items, func(item source.Item) bool {
			c := selected.Recorded[item.ID]
			return c == nil || !c.Active()
		})
		s.keepFault("", s.admitAll(ctx, selected))
	}
	return true
}
