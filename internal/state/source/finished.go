package source

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/plan"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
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
		byKey[task.Key] = task
		if !present[task.Key] {
			retitled[task.ID] = task
		}
	}
	return func(task *plan.Task) (proof.Task, bool) {
		if was, known := byKey[task.Key]; known {
			return was, true
		}
		was, known := retitled[task.ID]
		sameText := was.Body != "" && was.Body == bodyOf(task)
		return was, known && was.File == task.File && (sameText || finding.Typo(was.Title, task.Title))
	}
}

// finishedAmong returns what tells the plan's tasks that are among the finished ones.
func finishedAmong(read *plan.Plan, finished []proof.Task) func(*plan.Task) bool {
	find := finishedAs(read, finished)
	return func(task *plan.Task) bool {
		_, known := find(task)
		return known
	}
}

// revise notes what the plan now says of its finished tasks, and tells of those that were edited or removed.
func revise(read *plan.Plan, finished []proof.Task, objective *change.Objective) finding.List {
	var found finding.List
	find := finishedAs(read, finished)
	objective.Reworded = map[string]change.Assignment{}
	for _, task := range read.Tasks {
		was, known := find(task)
		if !known {
			continue
		}
		objective.Reworded[was.Key] = change.Assignment{Brief: task.Brief, Verify: task.Verify}
		if !task.Done && was.Body != bodyOf(task) {
			message := fmt.Sprintf("task %s (%s) is finished and has been edited since; it is not built again",
				task.ID, task.Title)
			const fix = "to have it built, give it a new title"
			found = append(found, finding.Warn("finished_task_edited", message, fix).At(task.File, task.Line))
		}
	}
	for _, was := range finished {
		if _, there := objective.Reworded[was.Key]; !there && !slices.Contains(objective.Plan.Earlier, was) {
			message := fmt.Sprintf("the finished task %q is no longer in the plan, and its commit stays on the branch",
				was.Title)
			const fix = "add a task that undoes it, or reject the change"
			found = append(found, finding.Warn("finished_task_removed", message, fix).At(was.File, 0))
		}
	}
	return found
}

// landedTasks returns the tasks of a plan's files that have landed, whether those were named one by
// one or by their folder. A plan outside the project is known only by its own change.
func landedTasks(v *project.View, id string, read *plan.Plan, outside bool) ([]proof.Task, error) {
	names, err := v.ProofFiles()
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
func (s *selector) rivals(id string, read *plan.Plan) finding.List {
	for _, c := range s.changes {
		if c.ID == id || c.Plan == nil || !c.Open() {
			continue
		}
		task := s.sharedTask(c, read)
		if task != nil {
			message := fmt.Sprintf("this task is part of the open change %s, which was started as %s",
				c.ID, c.Plan.Path)
			fix := fmt.Sprintf("go on with `sluice run %s` or that path, or `sluice reject %[1]s`", c.ID)
			return finding.List{finding.New("plan_under_way", message, fix).At(task.File, task.Line)}
		}
	}
	return nil
}

// sharedTask returns a task of the plan that a change is building too, or nil.
func (s *selector) sharedTask(c *change.Change, read *plan.Plan) *plan.Task {
	folder, name := planOnDisk(s.project, c.Plan.Path)
	moved, inProject := !folder.Exists(name), !filepath.IsAbs(c.Plan.Path)
	for _, t := range c.Tasks {
		for _, covered := range t.Covers {
			at := slices.IndexFunc(read.Tasks, func(task *plan.Task) bool {
				samePlace := inProject && task.File == covered.File
				return task.Title == covered.Title && (samePlace || moved && bodyOf(task) == covered.Body)
			})
			if at >= 0 {
				return read.Tasks[at]
			}
		}
	}
	return nil
}
