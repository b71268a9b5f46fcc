package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/proof"
)

// Plan is what a change keeps of the plan that it was made from.
type Plan struct {
	// Path is the file or folder: relative to the project, or absolute if it lies outside.
	Path        string `json:"path"`
	Goal        string `json:"goal,omitempty"`
	Constraints string `json:"constraints,omitempty"`
	Criteria    string `json:"criteria,omitempty"`
	// Protected holds the plan's own files and the paths that it forbids.
	Protected []string `json:"protected,omitempty"`
	Verify    []string `json:"verify,omitempty"`
	// Delivers holds the hash of each requirement that the plan's tasks deliver.
	Delivers map[string]string `json:"delivers,omitempty"`
	// Earlier holds the tasks that earlier landings finished.
	Earlier []proof.Task `json:"earlier,omitempty"`
	// Revised holds the finished tasks that a plan which was just read still has, by their recorded key.
	Revised map[string]Assignment `json:"-"`
	// Open holds the unfinished tasks of a plan that was just read, in dependency order.
	Open []Assignment `json:"-"`
}

// Requirements returns the hash of each requirement that the change delivers, by id.
func (c *Change) Requirements() map[string]string {
	switch {
	case c.Origin == FromRequirement:
		return map[string]string{c.ID: c.Hash}
	case c.Plan != nil:
		return c.Plan.Delivers
	}
	return nil
}

// FinishedTasks returns the plan's tasks that are never to be dispatched again.
func (c *Change) FinishedTasks() []proof.Task {
	if c.Plan == nil {
		return nil
	}
	finished := slices.Clone(c.Plan.Earlier)
	for _, t := range c.Graph() {
		if t.Integrated {
			finished = append(finished, t.Covers...)
		}
	}
	return finished
}

// retask makes the graph that of an edited plan. Integrated tasks stay, and an open one keeps its work.
func (c *Change) retask(plan *Plan) {
	old, closing, open := c.Graph(), c.Closing(), plan.Open
	tasks := slices.DeleteFunc(slices.Clone(old), func(t *Task) bool { return !t.Integrated })
	taken, renamed := map[string]bool{c.ID: true}, map[string]string{}
	for _, t := range tasks {
		taken[t.ID] = true
		// It is not built again, but the branch is held to what the plan says of it now.
		t.Verify = nil
		for _, covered := range t.Covers {
			revised, kept := plan.Revised[covered.Key]
			if t.Verify = append(t.Verify, revised.Verify...); kept && len(t.Covers) == 1 {
				t.Brief = revised.Brief
			}
		}
	}
	integrated := maps.Clone(taken)
	for _, assignment := range open {
		id := assignment.ID
		for taken[assignment.ID] {
			assignment.ID += "+" // renumbering gave it a finished task's id
		}
		taken[assignment.ID], renamed[id], assignment.After = true, assignment.ID, slices.Clone(assignment.After)
		for i, after := range assignment.After {
			assignment.After[i] = renamed[after]
		}
		t := &Task{}
		if i := slices.IndexFunc(old, func(t *Task) bool { return !t.Integrated && t.Covers[0].Key == assignment.Covers[0].Key }); i >= 0 {
			t = old[i]
			assignment.After = append(assignment.After, slices.DeleteFunc(t.After, func(id string) bool { return !integrated[id] })...)
			if t.Brief != assignment.Brief || !slices.Equal(t.Verify, assignment.Verify) {
				t.Built, t.Hold, t.Replan, t.Seats = false, nil, nil, nil
				t.resetAttempts()
			}
		}
		t.Assignment = assignment
		tasks = append(tasks, t)
	}
	c.Tasks = slices.Concat(tasks, []*Task{closing})
}

// Ledger renders progress.md.
func (c *Change) Ledger() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Progress · %s\n\nPlan: %s\nState: %s\n\n", finding.Line(c.Title, 200), c.Plan.Path, c.State)
	for _, t := range c.Plan.Earlier {
		fmt.Fprintf(&out, "- Task %s: complete (landed earlier)\n", t.ID)
	}
	for _, t := range c.Graph() {
		fmt.Fprintf(&out, "- Task %s: %s\n", t.ID, finding.Line(t.progress(), 240))
	}
	if len(c.Remarks) > 0 {
		out.WriteString("\n## Minor (for the branch review)\n\n")
	}
	for _, remark := range c.Remarks {
		fmt.Fprintf(&out, "- %s\n", finding.Line(remark.String(), 600))
	}
	return out.String()
}

func (t *Task) progress() string {
	switch {
	case t.Integrated && t.Manual:
		return "complete (by " + t.Covers[0].By + ")"
	case t.Integrated:
		review := "not reviewed by itself"
		if t.Work.Review != nil && t.Work.Review.OK {
			review = "review clean"
		}
		return fmt.Sprintf("complete (%s..%s, %s)", t.Work.Base.Short(), t.Work.Head.Short(), review)
	case t.Hold != nil:
		return string(t.Hold.Kind.State()) + " (" + t.Hold.Reason + ")"
	case t.Manual:
		return "open (for a person)"
	case t.Work != nil:
		return "building (" + finding.Count(t.Attempts, "attempt") + ")"
	}
	return "open"
}
