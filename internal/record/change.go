// Package record keeps what Sluice knows about each change, and says what the change needs next.
package record

import (
	"slices"
	"time"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// Version is the format of log.jsonl and of a release's state.
const Version = 1

// changeVersion is the format of change.json. Version 1 lacks only members whose absence is right for it.
const changeVersion = 2

// State is where a change stands.
type State string

// States.
const (
	Draft    State = "draft"
	Building State = "building"
	Waiting  State = "waiting" // needs a person
	Parked   State = "parked"  // a limit was reached
	Ready    State = "ready"
	Landed   State = "landed"
	Rejected State = "rejected"
	// These two are what Shown makes of a landed change.
	Released   State = "released"
	RolledBack State = "rolled-back"
)

// Origin is what a change was made from.
type Origin string

// Origins.
const (
	FromRequirement Origin = "requirement"
	FromAsk         Origin = "ask"
	FromPlan        Origin = "plan"
	// FromSpike is a question that several builders answer side by side. Only a decision record lands.
	FromSpike Origin = "spike"
	// FromGoal is a planner's draft of requirements and plans, which is judged and approved as text.
	FromGoal Origin = "proposal"
)

// Change is the unit of risk, approval, branch, record and merge.
type Change struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Project string `json:"project"` // its folder in the repository
	// Namespace keeps its branch and its record apart from those of another project's change with the same id.
	Namespace string    `json:"namespace,omitempty"`
	Origin    Origin    `json:"origin"`
	State     State     `json:"state"`
	Reason    string    `json:"reason"`
	Created   time.Time `json:"created"`
	Updated   time.Time `json:"updated"`
	// Revision counts its transitions.
	Revision int `json:"revision"`

	Order
	Options Options    `json:"options"`
	Color   risk.Color `json:"color"`

	// Conventional says that the repository's commit-msg hook wants Conventional Commits.
	Conventional bool `json:"conventional,omitempty"`
	// Target is the branch that it is built for, and Main that branch's commit in Base.
	Target string `json:"target"`
	Main   git.ID `json:"main,omitempty"`
	// Parents holds the proved head of each change that Base includes ahead of its landing.
	Parents map[string]git.ID `json:"parents,omitempty"`
	// Suspect says what was found changed that no job may change. It holds the change for a person.
	Suspect string `json:"suspect,omitempty"`
	// Resync asks for a new Base before anything else is done.
	Resync bool `json:"resync,omitempty"`
	Work
	// TestsFirst says that a tester has yet to write the tests, and Sealed holds the files that it wrote.
	TestsFirst bool              `json:"testsFirst,omitempty"`
	Sealed     map[string]git.ID `json:"sealed,omitempty"`
	// Tip is what Sluice last put on the branch, and PreviousTip what was there before.
	Tip         git.ID `json:"tip,omitempty"`
	PreviousTip git.ID `json:"previousTip,omitempty"`
	// Merge is the commit that landed it.
	Merge git.ID `json:"merge,omitempty"`
	// Release is the version that took it to production.
	Release    string `json:"release,omitempty"`
	RolledBack bool   `json:"rolledBack,omitempty"`

	// Tasks ends with the closing task, which has the change's id and works on the change as a whole.
	Tasks []*Task        `json:"tasks"`
	Asked []proof.Waiver `json:"asked,omitempty"`
	// Admitted is what a person has let through Guard.
	Admitted proof.Refusals  `json:"admitted,omitempty"`
	Remarks  []Remark        `json:"remarks,omitempty"`
	Verdicts []proof.Verdict `json:"verdicts,omitempty"`
	Approval *proof.Approval `json:"approval,omitempty"`
	Inbox    []Note          `json:"inbox"`
	Offers   []Offer         `json:"offers,omitempty"`
	Usage    Usage           `json:"usage"`
	// Calls counts agent calls by task and role, for good: the counts make job ids.
	Calls map[string]int `json:"calls"`
	// Restarted is when a person last got it going again. Older red results are not reused.
	Restarted time.Time `json:"restarted,omitzero"`

	// places holds each task's index, as of the last transition.
	places map[string]int
}

// Order is what a change is to deliver.
type Order struct {
	Title    string    `json:"title"`
	Type     spec.Type `json:"type"`
	Breaking bool      `json:"breaking,omitempty"`
	Hash     string    `json:"hash,omitempty"`   // of the requirement or the plan
	Redone   bool      `json:"redone,omitempty"` // an earlier wording of it was delivered
	Ask      string    `json:"ask,omitempty"`
	// BoardTask is the id of the task on the board that Ask was taken from.
	BoardTask string `json:"boardTask,omitempty"`
	// Hotfix is the version whose failure opened the change.
	Hotfix   string     `json:"hotfix,omitempty"`
	Plan     *Plan      `json:"plan,omitempty"`
	After    []string   `json:"after,omitempty"`
	MinColor risk.Color `json:"minColor"`
	// Why says what gives it that least color, and Planned holds the paths that it expects to touch.
	Why     string   `json:"why,omitempty"`
	Planned []string `json:"planned,omitempty"`
	// Variants holds what each builder of a spike is to try.
	Variants []string `json:"variants,omitempty"`
}

// Options are the flags of the run that last took the change up.
type Options struct {
	config.Overrides
	NoReview     bool     `json:"noReview,omitempty"`
	IgnoreClaims bool     `json:"ignoreClaims,omitempty"`
	Allow        []string `json:"allow,omitempty"`
	// MaxAttempts and Depth are what is in force, from the flags or the settings.
	MaxAttempts int          `json:"maxAttempts"`
	Depth       config.Depth `json:"depth,omitempty"`
	// Replan gives a task one more attempt, after a planner has rethought it.
	Replan bool `json:"replan,omitempty"`
}

// Work is a line of commits with the verdicts on its head.
type Work struct {
	Base git.ID `json:"base,omitempty"`
	// AttemptBase is the parent of the builder's commit, which each attempt replaces: Base, or the
	// last commit that a person added.
	AttemptBase git.ID `json:"floor,omitempty"`
	Head        git.ID `json:"head,omitempty"`
	// Conflicts names the files that a merge left to be resolved.
	Conflicts []string      `json:"conflicts,omitempty"`
	Gate      *proof.Report `json:"gate,omitempty"`
	Review    *Review       `json:"review,omitempty"`
}

// Answer is what a person told a task.
type Answer struct {
	Question string `json:"question,omitempty"`
	// Polish marks a note on work that was proved.
	Polish bool   `json:"polish,omitempty"`
	Text   string `json:"text"`
}

// Note is an entry in a change's inbox about something that was decided or noticed on the way.
type Note struct {
	Text string    `json:"text"`
	At   time.Time `json:"ts"`
}

// Closing returns the task that works on the change as a whole.
func (c *Change) Closing() *Task { return c.Tasks[len(c.Tasks)-1] }

// Task returns a task by its id, or nil.
func (c *Change) Task(id string) *Task {
	if i := c.places[id]; i < len(c.Tasks) && c.Tasks[i].ID == id {
		return c.Tasks[i]
	}
	if i := slices.IndexFunc(c.Tasks, func(t *Task) bool { return t.ID == id }); i >= 0 {
		return c.Tasks[i]
	}
	return nil
}

// WorkOf returns the line of commits that a task works on; nil before a task of the graph starts.
func (c *Change) WorkOf(t *Task) *Work {
	if t == c.Closing() {
		return &c.Work
	}
	return t.Work
}

// Attempts returns the attempts of all tasks together.
func (c *Change) Attempts() int {
	total := 0
	for _, t := range c.Tasks {
		total += t.Attempts
	}
	return total
}

// Open reports whether the change has neither landed nor been rejected.
func (c *Change) Open() bool { return c.State.Open() }

// Open reports whether a change in this state has neither landed nor been rejected.
func (s State) Open() bool {
	return !slices.Contains([]State{Landed, Rejected, Released, RolledBack}, s)
}

// Shown returns its state, with what a release has made of it. To the pipeline it is still landed.
func (c *Change) Shown() State {
	switch {
	case c.RolledBack:
		return RolledBack
	case c.Release != "":
		return Released
	}
	return c.State
}

// Active reports whether the change can go on without a person.
func (c *Change) Active() bool { return c.State == Draft || c.State == Building }

// AddNote puts a note in the inbox, unless it is there already.
func (c *Change) AddNote(text string) {
	if !slices.ContainsFunc(c.Inbox, func(n Note) bool { return n.Text == text }) {
		c.Inbox = append(c.Inbox, Note{text, Now()})
	}
}

// Now returns the time as records keep it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }
