package change

import (
	"maps"
	"slices"
)

// followEditedGraph makes the graph that of an objective that was edited. Finished tasks stay, and an open one
// keeps its work.
func (c *Change) followEditedGraph() {
	old, closing := c.Graph(), c.Closing()
	tasks := slices.DeleteFunc(slices.Clone(old), func(t *Task) bool { return t.Phase != Done })
	finished := map[string]bool{c.ID: true}
	for _, t := range tasks {
		// A person may have ended it before a task that an edit had put in front of it.
		t.After = slices.DeleteFunc(slices.Clone(t.After), func(id string) bool { return !finished[id] })
		finished[t.ID] = true
		t.followRewording(c.Reworded)
	}
	for _, assignment := range withFreeIDs(c.Assignments, finished) {
		tasks = append(tasks, c.reassign(old, assignment, finished))
	}
	c.Tasks = slices.Concat(tasks, []*Task{closing})
	if c.Head() == "" {
		return
	}
	c.restart(closing)
	c.toGateIf(closing, closing.Built() || len(closing.Conflicts) == 0) // the edit may have been the cure
	c.setHead(closing, c.Head())
}

// followRewording holds the branch to what is now said of a finished task, which is not built again.
func (t *Task) followRewording(reworded map[string]Assignment) {
	t.Verify = nil
	for _, covered := range t.Covers {
		now, kept := reworded[covered.Key]
		t.Verify = append(t.Verify, now.Verify...)
		if kept && len(t.Covers) == 1 {
			t.Brief = now.Brief
		}
	}
}

// withFreeIDs renames the assignments that renumbering gave a finished task's id.
func withFreeIDs(assignments []Assignment, finished map[string]bool) []Assignment {
	taken := maps.Clone(finished)
	renamed := map[string]string{}
	var free []Assignment
	for _, assignment := range assignments {
		given := assignment.ID
		for taken[assignment.ID] {
			assignment.ID += "+"
		}
		taken[assignment.ID] = true
		renamed[given] = assignment.ID
		assignment.After = slices.Clone(assignment.After)
		for i, id := range assignment.After {
			assignment.After[i] = renamed[id]
		}
		free = append(free, assignment)
	}
	return free
}

// reassign returns the task for an assignment: the open one that had it before the edit, or a new one.
func (c *Change) reassign(old []*Task, assignment Assignment, finished map[string]bool) *Task {
	at := slices.IndexFunc(old, func(t *Task) bool {
		return t.Phase != Done && t.Covers[0].Key == assignment.Covers[0].Key
	})
	if at < 0 {
		return &Task{Assignment: assignment, Phase: Pending}
	}
	t := old[at]
	for _, id := range t.After {
		if finished[id] {
			assignment.After = append(assignment.After, id)
		}
	}
	if t.Brief != assignment.Brief || !slices.Equal(t.Verify, assignment.Verify) {
		t.Hold, t.Reviews = nil, nil
		t.resetAttempts()
		c.skipPlanner(t)
		c.toBuilder(t)
	}
	t.Assignment = assignment
	return t
}
