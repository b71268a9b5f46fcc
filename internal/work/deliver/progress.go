package deliver

import (
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// Progress is where a change stands at one moment of a run.
type Progress struct {
	ID, Title string
	// Task is set if this is about one task of a plan, and not the change as a whole.
	Task  string
	State change.State
	// Action is the step under way, if any. Queued says that it waits for a workspace.
	Action  change.Action
	Angle   change.Angle
	Queued  bool
	Attempt int
	Reason  string
	Usage   change.Usage
}

// Observer follows a run. Its methods may be called from several goroutines at once.
type Observer interface {
	Progress(Progress)
	Notice(finding.Finding)
}

func progressOf(c *change.Change) Progress {
	return Progress{ID: c.ID, Title: c.Title, State: c.State, Attempt: c.Attempts(), Reason: c.Reason, Usage: c.Usage}
}

func taskProgress(c *change.Change, t *change.Task) Progress {
	p := Progress{ID: c.ID, Task: t.ID, Title: t.Title, State: change.Building, Attempt: t.Attempts, Usage: t.Spent}
	switch {
	case t.Phase == change.Done:
		p.State = change.Ready
	case t.Hold != nil:
		p.State, p.Reason = t.Hold.Kind.State(), t.Hold.Reason
	case !t.Built() && t.Feedback.Line() != "":
		p.Reason = t.Feedback.Line()
	case !c.Active():
		p.State = change.Draft
	}
	return p
}

// show tells an observer where a change and its started tasks stand: all of them, or those named.
func show(observer Observer, c *change.Change, only ...string) {
	for _, t := range c.Graph() {
		if t.Started() && (only == nil || slices.Contains(only, t.ID)) {
			observer.Progress(taskProgress(c, t))
		}
	}
	whole := progressOf(c)
	if c.Active() && c.Recipe.Graph && c.Closing().Built() {
		whole.Reason = "" // it is a task's
	}
	observer.Progress(whole)
}

// announce tells the observer of a step, and returns what tells it that the step got its workspace.
func (s *scheduler) announce(c *change.Change, step change.Step) (started func()) {
	t, progress := c.Task(step.Task), progressOf(c)
	if !c.IsClosing(t) {
		progress = taskProgress(c, t)
	}
	progress.Action, progress.Angle, progress.Attempt = step.Action, step.Angle, t.Attempts
	if step.Action == change.Build {
		progress.Attempt++
	}
	queued := progress
	queued.Queued = true
	s.observer.Progress(queued)
	return func() { s.observer.Progress(progress) }
}
