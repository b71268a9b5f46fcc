// Package change holds the life of a change, from its admission to its landing.
//
// Next says which steps can run, and Apply takes in what has happened. Nothing else edits a change. The package
// touches no repository, disk or clock, and does not know where a change came from: a Recipe says how to deliver it.
package change

import (
	"path"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// Change is the unit of risk, approval, branch, record and merge. Its fields are for reading.
type Change struct {
	Stored
	Name
	State State `json:"state"`
	// Reason is one line on why it is in that state, and Interrupted says that this line is about a run that was ended.
	Reason      string    `json:"reason"`
	Interrupted bool      `json:"interrupted,omitempty"`
	Created     time.Time `json:"created"`

	Objective
	Recipe  Recipe     `json:"recipe,omitzero"`
	Options Options    `json:"options"`
	Color   risk.Color `json:"color"`

	Placement
	// Tasks ends with the closing task, which has the change's id and whose work is the change as a whole.
	Tasks []*Task `json:"tasks"`
	// TestsOwed says that a tester has yet to write the tests, and TesterFiles holds the files that it wrote.
	TestsOwed   bool              `json:"testsFirst,omitempty"`
	TesterFiles map[string]git.ID `json:"sealed,omitempty"`
	// Suspect says what was found changed that no job may change. It holds the change for a person.
	Suspect string `json:"suspect,omitempty"`

	Judgements
	Notes  []Note  `json:"inbox"`
	Offers []Offer `json:"offers,omitempty"`
	Usage  Usage   `json:"usage"`
	// Calls counts agent calls by task and role. The counts make job ids, so they are never reset.
	Calls map[string]int `json:"calls"`
	// Restarted is when a person last got it going again. Failures from before then are not reused.
	Restarted time.Time `json:"restarted,omitzero"`

	// now is the time of the event that is being applied.
	now time.Time
}

// Stored is the store's own bookkeeping, and no part of the change's life.
type Stored struct {
	Version int       `json:"version"`
	Updated time.Time `json:"updated"`
	// Revision counts the times that it was written.
	Revision int `json:"revision"`
	// PreviousTip is what was on the branch before Tip, by which a move that a crash cut off is known.
	PreviousTip git.ID `json:"previousTip,omitempty"`
}

// Name tells a change from all others in its repository.
type Name struct {
	ID      string `json:"id"`
	Project string `json:"project"` // its folder in the repository
	// Namespace keeps its branch and its record apart from those of another project's change with the same id.
	Namespace string `json:"namespace,omitempty"`
}

// Placement is where a change stands in the repository's history.
type Placement struct {
	// Target is the branch that it is built for, and Main that branch's commit in the change's base.
	Target string `json:"target"`
	Main   git.ID `json:"main,omitempty"`
	// Parents holds the proved head of each change that the base includes ahead of its landing.
	Parents map[string]git.ID `json:"parents,omitempty"`
	// Resync asks for a new base before anything else is done.
	Resync bool `json:"resync,omitempty"`
	// Conventional says that the repository's commit-msg hook wants Conventional Commits.
	Conventional bool `json:"conventional,omitempty"`
	// Tip is what Sluice last put on the change's branch, and Merge the commit that landed it.
	Tip   git.ID `json:"tip,omitempty"`
	Merge git.ID `json:"merge,omitempty"`
	// Release is the version that took it to production.
	Release    string `json:"release,omitempty"`
	RolledBack bool   `json:"rolledBack,omitempty"`
}

// Judgements is what reviewers and people have said about a change, and what they were asked to allow.
type Judgements struct {
	WaiverRequests []proof.Waiver `json:"asked,omitempty"`
	// Mappings holds what builders and testers have said of which tests check which scenarios.
	Mappings []proof.Mapping `json:"mappings,omitempty"`
	// Admitted is what a person has let through Guard.
	Admitted proof.Refusals  `json:"admitted,omitempty"`
	Remarks  []Remark        `json:"remarks,omitempty"`
	Verdicts []proof.Verdict `json:"verdicts,omitempty"`
	Approval *proof.Approval `json:"approval,omitempty"`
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

// Note is an entry in a change's inbox about something that was decided or noticed on the way.
type Note struct {
	Text string    `json:"text"`
	At   time.Time `json:"ts"`
}

// BranchPrefix starts the name of every change's branch.
const BranchPrefix = "harness/"

// Branch returns the change's branch.
func (n Name) Branch() string { return BranchPrefix + path.Join(n.Namespace, n.ID) }

// VariantBranch returns the branch that keeps the work of one of several competing tasks.
func (n Name) VariantBranch(t *Task) string { return n.Branch() + "-" + t.ID }

// TaskRef returns the ref that holds a task's work until it is integrated.
func (n Name) TaskRef(t *Task) string {
	return "refs/sluice/" + n.Key() + "/" + strings.ReplaceAll(t.ID, ".", "_")
}

// Key is the name as one word. It names the change's folder, its jobs and its lines in the log.
func (n Name) Key() string {
	if n.Namespace == "" {
		return n.ID
	}
	return n.ID + "@" + n.Namespace
}

// IDOfBranch returns the id in the name of a change's branch, and any other name as it is.
func IDOfBranch(branch string) string {
	if strings.HasPrefix(branch, BranchPrefix) {
		return path.Base(branch)
	}
	return branch
}

// IDOfKey returns the id in a change's key.
func IDOfKey(key string) string {
	id, _, _ := strings.Cut(key, "@")
	return id
}

// Base returns the commit that the change is built on.
func (c *Change) Base() git.ID { return c.Closing().Base }

// Head returns the commit with all its work so far, or "" before it has a base.
func (c *Change) Head() git.ID { return c.Closing().Head }

// HasWork reports whether anything has been put on its base.
func (c *Change) HasWork() bool { return c.Closing().HasCommits() }

// Gate returns the merge gate's report on the head, or nil.
func (c *Change) Gate() *proof.Report { return c.Closing().Gate }

// Review returns the reviewers' joint verdict on the head, or nil.
func (c *Change) Review() *Review { return c.Closing().Review }

// Attempts returns the attempts of all tasks together.
func (c *Change) Attempts() int {
	total := 0
	for _, t := range c.Tasks {
		total += t.Attempts
	}
	return total
}

// WhyColor says what gives the change its color.
func (c *Change) WhyColor() string {
	gate := c.Gate()
	if gate != nil && gate.Why != "" && (c.Color.Above(c.MinColor) || c.Why == "") {
		return gate.Why
	}
	return c.Why
}

// note puts a note in the inbox, unless it is there already.
func (c *Change) note(text string) {
	if !slices.ContainsFunc(c.Notes, func(n Note) bool { return n.Text == text }) {
		c.Notes = append(c.Notes, Note{text, c.second()})
	}
}

// second returns the time of the current event as records keep it.
func (c *Change) second() time.Time { return c.now.UTC().Truncate(time.Second) }
