package project

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/plan"
	"sluice/internal/proof"
	"sluice/internal/record"
)

func bodyOf(task *plan.Task) string {
	if task.Brief == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(task.Brief))
	return fmt.Sprintf("%x", sum[:6])
}

// finishedAs returns what finds a plan's task among the finished ones. A task that was retitled is
// still known by its id, if its text is the same or its title nearly so.
func finishedAs(read *plan.Plan, finished []proof.Task) func(*plan.Task) (proof.Task, bool) {
	present, byKey, retitled := map[string]bool{}, map[string]proof.Task{}, map[string]proof.Task{}
	for _, task := range read.Tasks {
		present[task.Key] = true
	}
	for _, task := range finished {
		if byKey[task.Key] = task; !present[task.Key] {
			retitled[task.ID] = task
		}
	}
	return func(task *plan.Task) (proof.Task, bool) {
		if was, known := byKey[task.Key]; known {
			return was, true
		}
		was, known := retitled[task.ID]
		return was, known && was.File == task.File && (was.Body != "" && was.Body == bodyOf(task) || finding.Typo(was.Title, task.Title))
	}
}

// Finished returns what tells the plan's tasks that are among the finished ones.
func Finished(read *plan.Plan, finished []proof.Task) func(*plan.Task) bool {
	find := finishedAs(read, finished)
	return func(task *plan.Task) bool {
		_, known := find(task)
		return known
	}
}

// revise notes what the plan now says of its finished tasks, and tells of those that were edited or removed.
func revise(read *plan.Plan, finished []proof.Task, kept *record.Plan) finding.List {
	var found finding.List
	find := finishedAs(read, finished)
	kept.Revised = map[string]record.Assignment{}
	for _, task := range read.Tasks {
		was, known := find(task)
		if !known {
			continue
		}
		kept.Revised[was.Key] = record.Assignment{Brief: task.Brief, Verify: task.Verify}
		if !task.Done && was.Body != bodyOf(task) {
			found = append(found, finding.Warn("finished_task_edited", fmt.Sprintf("task %s (%s) is finished and has been edited since; it is not built again", task.ID, task.Title),
				"to have it built, give it a new title").At(task.File, task.Line))
		}
	}
	for _, was := range finished {
		if _, there := kept.Revised[was.Key]; !there && !slices.Contains(kept.Earlier, was) {
			found = append(found, finding.Warn("finished_task_removed", fmt.Sprintf("the finished task %q is no longer in the plan, and its commit stays on the branch", was.Title),
				"add a task that undoes it, or reject the change").At(was.File, 0))
		}
	}
	return found
}

// landedTasks returns the tasks of a plan's files that have landed, whether those were named one by
// one or by their folder. A plan outside the project is known only by its own change.
func (v *View) landedTasks(id string, read *plan.Plan, outside bool) ([]proof.Task, error) {
	names, err := v.proved()
	var landed []proof.Task
	for _, name := range names {
		other := strings.TrimSuffix(path.Base(name), ".json")
		if other != id && (outside || !strings.HasPrefix(other, "plan-")) {
			continue
		}
		p, err := proof.Read(v.Files, other)
		if err != nil {
			return nil, err
		}
		for _, task := range p.Tasks {
			if slices.Contains(read.Files, task.File) && !slices.Contains(landed, task) {
				landed = append(landed, task)
			}
		}
	}
	return landed, err
}

// rivals refuses a plan that another open change is building already: by another path to the same
// files, or from where the plan was before it was moved.
func (p *Project) rivals(id string, read *plan.Plan, changes []*record.Change) finding.List {
	for _, c := range changes {
		if c.ID == id || c.Plan == nil || !c.Open() {
			continue
		}
		folder, name := p.PlanOnDisk(c.Plan.Path)
		moved := !folder.Exists(name)
		for _, t := range c.Tasks {
			for _, covered := range t.Covers {
				if at := slices.IndexFunc(read.Tasks, func(task *plan.Task) bool {
					return task.Title == covered.Title && (task.File == covered.File && !filepath.IsAbs(c.Plan.Path) || moved && bodyOf(task) == covered.Body)
				}); at >= 0 {
					return finding.List{finding.New("plan_under_way", fmt.Sprintf("this task is part of the open change %s, which was started as %s", c.ID, c.Plan.Path),
						fmt.Sprintf("go on with `sluice run %s` or that path, or `sluice reject %[1]s`", c.ID)).At(read.Tasks[at].File, read.Tasks[at].Line)}
				}
			}
		}
	}
	return nil
}
