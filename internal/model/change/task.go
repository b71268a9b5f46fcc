package change

import (
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/model/proof"
)

// Task is what one agent does in one fresh context.
type Task struct {
	Assignment
	Phase Phase `json:"phase"`
	// Hold keeps the task in its phase until a person acts.
	Hold *Hold `json:"hold,omitempty"`
	Work `json:"work,omitzero"`
	// Reviews holds each reviewer's last verdict. An OK outlasts the fixes that other reviewers asked for.
	Reviews map[Angle]*Review `json:"seats,omitempty"`
	Effort
	LastAttempt

	// Feedback, Guidance and Answers are what the next attempt is told: of the last one, by a planner and by a person.
	Feedback Feedback `json:"feedback,omitzero"`
	Guidance string   `json:"guidance,omitempty"`
	Answers  []Answer `json:"answers,omitempty"`
	// AnswersSeen is how many of the answers a builder has been told.
	AnswersSeen int `json:"answersSeen,omitempty"`
	// HoldIfNoWay is the hold that a task in Replanning comes to, unless the planner finds another way.
	HoldIfNoWay *Hold `json:"replan,omitempty"`
	// Session is for the builder's next call to take up, and FinishedSession that of its last whole call.
	Session         *Session `json:"session,omitempty"`
	FinishedSession *Session `json:"finished,omitempty"`
}

// Work is a line of commits with the verdicts on its head.
type Work struct {
	Base git.ID `json:"base,omitempty"`
	// AttemptBase is the parent of the builder's commit, which each attempt replaces. It is Base, or the last commit
	// that a person, a tester or another task added.
	AttemptBase git.ID `json:"floor,omitempty"`
	Head        git.ID `json:"head,omitempty"`
	// Conflicts names the files that a merge left to be resolved.
	Conflicts []string      `json:"conflicts,omitempty"`
	Gate      *proof.Report `json:"gate,omitempty"`
	Review    *Review       `json:"review,omitempty"`
}

// WorkOn returns a line of work that has nothing on its base yet.
func WorkOn(base git.ID) Work { return Work{Base: base, AttemptBase: base, Head: base} }

// Started reports whether the line has a base.
func (w *Work) Started() bool { return w.Head != "" }

// HasCommits reports whether anything has been put on the base.
func (w *Work) HasCommits() bool { return w.Head != w.Base }

// KeepsCommits reports whether the line has commits that no attempt replaces.
func (w *Work) KeepsCommits() bool { return w.AttemptBase != w.Base }

// Passed reports whether the head has passed its gate.
func (w *Work) Passed() bool { return w.Gate != nil && w.Gate.OK }

// Effort is what has been spent on a task.
type Effort struct {
	Attempts int `json:"attempts"`
	// Uncounted is how many of them do not count against the limit, such as those before a person's answer.
	Uncounted int `json:"forgiven,omitempty"`
	// Spent and Trees are the usage and the finished work of the attempts that count.
	Spent Usage    `json:"spent,omitzero"`
	Trees []git.ID `json:"trees,omitempty"`
	// A builder is sent back only once for changing nothing, and once for sources that git ignores.
	ToldUnchanged bool `json:"toldUnchanged,omitempty"`
	ToldIgnored   bool `json:"toldIgnored,omitempty"`
}

// Tries returns the attempts that count against the limit.
func (e *Effort) Tries() int { return e.Attempts - e.Uncounted }

// resetAttempts gives the task its attempts and its allowance anew.
func (e *Effort) resetAttempts() {
	e.Uncounted = e.Attempts
	e.Spent = Usage{}
	e.Trees = nil
}

// LastAttempt is what a task's builder last said and left.
type LastAttempt struct {
	Builder config.Agent `json:"builder,omitzero"`
	Report  string       `json:"report,omitempty"` // its last message
	Notes   string       `json:"notes,omitempty"`  // from that, what the next tasks are told
	// Concerned says that it ended with DONE_WITH_CONCERNS.
	Concerned bool `json:"concerned,omitempty"`
	// Ignored names what it left that git ignores, and that the gates therefore never saw.
	Ignored []string `json:"ignored,omitempty"`
	// IgnoredSources holds those of them that look like sources.
	IgnoredSources IgnoredSources `json:"ignoredSources,omitempty"`
	// Refused is what Guard last refused in its work, and Uncut a commit that holds that.
	Refused proof.Refusals `json:"refused,omitempty"`
	Uncut   git.ID         `json:"uncut,omitempty"`
}

// Answer is what a person told a task.
type Answer struct {
	Question string `json:"question,omitempty"`
	// Polish marks a note on work that was proved.
	Polish bool   `json:"polish,omitempty"`
	Text   string `json:"text"`
}

// Closing returns the task that works on the change as a whole.
func (c *Change) Closing() *Task { return c.Tasks[len(c.Tasks)-1] }

// IsClosing reports whether a task is the closing one.
func (c *Change) IsClosing(t *Task) bool { return t.ID == c.ID }

// Graph returns the tasks but the closing one.
func (c *Change) Graph() []*Task { return c.Tasks[:len(c.Tasks)-1] }

// Task returns a task by its id, or nil.
func (c *Change) Task(id string) *Task {
	for _, t := range c.Tasks {
		if t.ID == id {
			return t
		}
	}
	return nil
}

// AgentTasks returns the tasks of the graph that are for agents.
func (c *Change) AgentTasks() []*Task {
	return slices.DeleteFunc(slices.Clone(c.Graph()), func(t *Task) bool { return t.Manual })
}

// isLone reports whether a task does all of a graph's work. The merge gate and the change's review then judge it.
func (c *Change) isLone(t *Task) bool { return !c.IsClosing(t) && len(c.AgentTasks()) == 1 }

// Upstream returns the tasks that a task comes right after.
func (c *Change) Upstream(t *Task) []*Task {
	tasks := make([]*Task, len(t.After))
	for i, id := range t.After {
		tasks[i] = c.Task(id)
	}
	return tasks
}

// ProtectedFrom returns the paths that a task must not touch. What a lone task forbids holds for the whole change.
func (c *Change) ProtectedFrom(t *Task) []string {
	if built := c.AgentTasks(); c.IsClosing(t) && len(built) == 1 {
		t = built[0]
	}
	return slices.Concat(c.Protected, t.Forbidden)
}

// Owed returns the commands that must pass and the files that must exist at a task's gate. The merge gate runs
// every task's verification again.
func (c *Change) Owed(t *Task) (verify, creates []string) {
	if !c.IsClosing(t) {
		return t.Verify, t.Creates
	}
	// Among several tasks, a later one may rightly move what an earlier one created.
	lone := len(c.AgentTasks()) == 1
	verify = slices.Clone(c.Verify)
	for _, t := range c.Graph() {
		verify = append(verify, t.Verify...)
		if lone {
			creates = append(creates, t.Creates...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(verify, func(line string) bool {
		again := seen[line]
		seen[line] = true
		return again
	}), creates
}

// FinishedTasks returns the plan's tasks that are never to be dispatched again.
func (c *Change) FinishedTasks() []proof.Task {
	if c.Plan == nil {
		return nil
	}
	finished := slices.Clone(c.Plan.Earlier)
	for _, t := range c.Graph() {
		if t.Phase == Done {
			finished = append(finished, t.Covers...)
		}
	}
	return finished
}
