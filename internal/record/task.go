package record

import (
	"slices"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/proof"
)

// Assignment is what a task is to do.
type Assignment struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Brief     string   `json:"brief,omitempty"`
	After     []string `json:"after,omitempty"`
	Verify    []string `json:"verify,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Creates   []string `json:"creates,omitempty"`
	Forbidden []string `json:"forbidden,omitempty"`
	// Manual marks a task for a person.
	Manual bool `json:"manual,omitempty"`
	// Covers holds the plan's own tasks that it stands for.
	Covers []proof.Task `json:"covers,omitempty"`
	// Requirements are those whose text and scenarios belong to its brief.
	Requirements []string `json:"requirements,omitempty"`
}

// Task is what one agent does in one fresh context.
type Task struct {
	Assignment

	// Work is the task's own line until it is Integrated. The closing task has none.
	Work       *Work `json:"work,omitempty"`
	Integrated bool  `json:"integrated,omitempty"`
	// Built says that the head is the builder's last word and waits for verdicts.
	Built    bool `json:"built"`
	Attempts int  `json:"attempts"`
	// Uncounted is how many of the attempts were before a person got the task going again.
	Uncounted int `json:"forgiven,omitempty"`
	// Spent and Trees are the usage and the finished work of the attempts since then.
	Spent         Usage    `json:"spent,omitzero"`
	Trees         []git.ID `json:"trees,omitempty"`
	ToldUnchanged bool     `json:"toldUnchanged,omitempty"`
	// Replan is the hold that the task comes to unless a planner finds another way, and Guidance that way.
	Replan   *Hold  `json:"replan,omitempty"`
	Guidance string `json:"guidance,omitempty"`
	// Session is for the builder's next call to take up, and Finished that of its last whole call.
	Session  *Session `json:"session,omitempty"`
	Finished *Session `json:"finished,omitempty"`
	// Builder is who made the head.
	Builder config.Agent `json:"builder,omitzero"`

	Report string `json:"report,omitempty"` // the builder's last message
	Notes  string `json:"notes,omitempty"`  // from that, what the next tasks are told
	// Ignored names what the builder left that git ignores, and that the gates therefore never saw.
	Ignored []string `json:"ignored,omitempty"`
	// IgnoredSources holds those of them that look like sources, and ToldIgnored says that it was sent back for them.
	IgnoredSources IgnoredSources `json:"ignoredSources,omitempty"`
	ToldIgnored    bool           `json:"toldIgnored,omitempty"`
	// Refused is what Guard last refused in its work, and Uncut a commit that holds that.
	Refused proof.Refusals `json:"refused,omitempty"`
	Uncut   git.ID         `json:"uncut,omitempty"`
	// Concerned says that the builder ended with DONE_WITH_CONCERNS.
	Concerned bool     `json:"concerned,omitempty"`
	Failure   string   `json:"failure,omitempty"` // for the next attempt's prompt
	Answers   []Answer `json:"answers,omitempty"`
	// Seats holds each reviewer's last verdict. An OK outlasts the fixes that other seats asked for.
	Seats map[Seat]*Review `json:"seats,omitempty"`
	Hold  *Hold            `json:"hold,omitempty"`
}

// Tries returns the attempts since a person last got the task going.
func (t *Task) Tries() int { return t.Attempts - t.Uncounted }

// Graph returns the tasks but the closing one.
func (c *Change) Graph() []*Task { return c.Tasks[:len(c.Tasks)-1] }

// BuiltTasks counts the tasks of the graph that are for agents.
func (c *Change) BuiltTasks() int {
	count := 0
	for _, t := range c.Graph() {
		if !t.Manual {
			count++
		}
	}
	return count
}

// Upstream returns the tasks that a task comes right after.
func (c *Change) Upstream(t *Task) []*Task {
	tasks := make([]*Task, len(t.After))
	for i, id := range t.After {
		tasks[i] = c.Task(id)
	}
	return tasks
}

// StartTask gives a task of the graph its line of work, on all that is integrated so far. With
// sticky, it takes over the session of a task that it follows; no two tasks share one.
func (c *Change) StartTask(t *Task, sticky bool) {
	t.Work = &Work{Base: c.Head, AttemptBase: c.Head, Head: c.Head}
	for _, upstream := range slices.Backward(c.Upstream(t)) {
		if sticky && t.Session == nil {
			t.Session, upstream.Finished = upstream.Finished, nil
		}
	}
}

// Forbidden returns the paths that a task's own constraints put off limits. A lone task's hold for
// the whole change.
func (c *Change) Forbidden(t *Task) []string {
	if t != c.Closing() || c.BuiltTasks() != 1 {
		return t.Forbidden
	}
	return c.Graph()[slices.IndexFunc(c.Graph(), func(t *Task) bool { return !t.Manual })].Forbidden
}

// Owed returns the commands that must pass and the files that must exist at a task's gate. The
// merge gate runs every task's verification again.
func (c *Change) Owed(t *Task) (verify, creates []string) {
	if t != c.Closing() || c.Plan == nil {
		return t.Verify, t.Creates
	}
	seen := map[string]bool{}
	verify = slices.Clone(c.Plan.Verify)
	for _, t := range c.Graph() {
		// Among several, a later task may rightly move what an earlier one created.
		if verify = append(verify, t.Verify...); c.BuiltTasks() == 1 {
			creates = append(creates, t.Creates...)
		}
	}
	return slices.DeleteFunc(verify, func(line string) bool {
		again := seen[line]
		seen[line] = true
		return again
	}), creates
}
