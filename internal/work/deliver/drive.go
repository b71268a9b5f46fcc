package deliver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sluice/internal/model/change"
)

// endedStep is a step that has returned.
type endedStep struct {
	step change.Step
	err  error
}

// drive takes one change as far as it goes, with its independent steps side by side. It tells wants how many of its
// steps hold a builder or are about to.
func (s *scheduler) drive(ctx context.Context, id string, wants func(builders int)) (*change.Change, error) {
	store := s.project.Store
	running, ended := runningSteps{}, make(chan endedStep)
	// A task that waits beside running ones may be answered at any moment.
	looks := time.NewTicker(2 * pollInterval)
	defer looks.Stop()
	flushes := time.NewTicker(time.Second)
	defer flushes.Stop()
	var failure error
	for {
		c, err := store.Latest(id)
		failure = cmp.Or(failure, err)
		if halts(failure) {
			s.halt()
		}
		if failure == nil && c != nil && s.goesOn(ctx) {
			for _, step := range c.Next() {
				if running.allow(step, s.jobs) {
					running[step] = true
					go func() { ended <- endedStep{step, s.takeWatched(ctx, c, step)} }()
				}
			}
		}
		if len(running) == 0 {
			return c, s.explainStop(id, cmp.Or(failure, store.Flush(id)))
		}
		wants(running.builders())
		var look <-chan time.Time
		if c != nil && len(c.Holds()) > 0 {
			look = looks.C
		}
		select {
		case <-look:
		case <-flushes.C:
			failure = cmp.Or(failure, store.Flush(id))
		case end := <-ended:
			delete(running, end.step)
			failure = cmp.Or(failure, end.err)
		}
	}
}

// runningSteps holds the steps of one change that are under way.
type runningSteps map[change.Step]bool

// builders counts the steps that hold a builder or are about to.
func (running runningSteps) builders() int {
	count := 0
	for step := range running {
		if slices.Contains([]change.Action{change.Sync, change.Start, change.Build, change.Replan}, step.Action) {
			count++
		}
	}
	return count
}

// allow reports whether a step may start beside the running ones.
func (running runningSteps) allow(step change.Step, jobs int) bool {
	// A task starts only when a builder is free for it, and so on all that is integrated by then.
	if step.Action == change.Start && running.builders() >= jobs {
		return false
	}
	for other := range running {
		if clash(step, other) {
			return false
		}
	}
	return true
}

// clash keeps a new base from all other steps, tasks from going on the branch at once, and a task to one step at a
// time but for its reviewers.
func clash(a, b change.Step) bool {
	switch {
	case a.Action == change.Sync || b.Action == change.Sync:
		return true
	case a.Action == change.Integrate && b.Action == change.Integrate:
		return true
	case a.Action == change.Inspect && b.Action == change.Inspect:
		return a == b
	}
	return a.Task == b.Task
}

// explainStop records why a change that could go on does not.
func (s *scheduler) explainStop(id string, failure error) error {
	if failure == nil {
		return nil
	}
	var stalled change.Stalled
	if !errors.Is(failure, context.Canceled) {
		stalled.Reason = failure.Error()
	}
	c, err := s.project.Store.Apply(id, stalled)
	if _, blocked := errors.AsType[blockedError](failure); blocked && err == nil {
		s.observer.Progress(progressOf(c))
		return nil
	}
	return failure
}
