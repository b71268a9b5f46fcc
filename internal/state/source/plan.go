package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/plan"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

var planRecipe = change.Recipe{Source: "plan", Graph: true, TrustsPlanned: true}

// plans are files with tasks. planland.go has what becomes of them when their change lands.
type plans struct{}

// planOnDisk returns where to read a recorded plan path from, and under which name.
func planOnDisk(p *project.Project, recorded string) (document.Folder, string) {
	if filepath.IsAbs(recorded) {
		return document.Folder(filepath.Dir(recorded)), filepath.Base(recorded)
	}
	return document.Folder(p.Root), recorded
}

// addPlan adds the selected plan, also if it fails.
func (s *selector) addPlan() error {
	item, err := s.planItem()
	s.add(item)
	return err
}

// planItem reads a plan as it is on disk, since handing it over is what approves it. With an error from the
// pre-flight, the item still holds the plan.
func (s *selector) planItem() (Item, error) {
	where := s.selection.Plan
	inside, err := filepath.Rel(s.project.Root, where)
	if err == nil && filepath.IsLocal(inside) {
		where = filepath.ToSlash(inside)
	}
	read, err := plan.Read(planOnDisk(s.project, where))
	if err != nil {
		return Item{}, err
	}
	id := changeID("plan", planName(where), where)
	item := Item{ID: id, Recipe: planRecipe, Plan: read, Checked: true, Named: true}
	landed, err := landedTasks(s.view, item.ID, read, filepath.IsAbs(where))
	if err != nil {
		return item, err
	}
	finished := landed
	at := slices.IndexFunc(s.changes, func(c *change.Change) bool { return c.ID == item.ID && c.Open() })
	underWay := at >= 0
	if underWay {
		finished = slices.Concat(landed, s.changes[at].FinishedTasks())
	}
	item.Objective = s.planObjective(read, where, landed)
	objective := &item.Objective
	item.Warnings = slices.Concat(s.rivals(item.ID, read), revise(read, finished, objective))
	item.Warnings = append(item.Warnings, s.takeOpenTasks(read, objective)...)
	for _, unit := range read.Units(finishedAmong(read, finished)) {
		objective.Assignments = append(objective.Assignments, assignment(unit, objective.Delivers))
	}
	objective.Hash = hashOf(read, objective.Delivers)
	s.colorPlan(objective)
	item.Done = len(objective.Assignments) == 0 && !underWay
	protected := func(file string) bool { return risk.Protected(s.settings, file) }
	item.Warnings = append(item.Warnings, read.Preflight(protected)...)
	return item, item.Warnings.Err()
}

func (s *selector) planObjective(read *plan.Plan, where string, landed []proof.Task) change.Objective {
	objective := change.Objective{
		Title: firstLine(cmp.Or(read.Title, path.Base(where))),
		Type:  cmp.Or(s.selection.Type, read.Type), Breaking: s.selection.Breaking,
		Criteria: read.Criteria, Verify: read.Verify, Protected: slices.Clone(read.Forbidden),
		Delivers: map[string]string{},
		Plan:     &change.Plan{Path: where, Goal: read.Goal, Constraints: read.Constraints, Earlier: landed},
	}
	if !filepath.IsAbs(where) {
		objective.Protected = append(objective.Protected, read.Files...)
	}
	return objective
}

// takeOpenTasks marks the tasks that have landed as done, and notes what the others touch and deliver.
func (s *selector) takeOpenTasks(read *plan.Plan, objective *change.Objective) finding.List {
	var found finding.List
	landed := finishedAmong(read, objective.Plan.Earlier)
	for _, task := range read.Tasks {
		task.Done = task.Done || landed(task)
		if !task.Done {
			objective.Planned = append(objective.Planned, task.Paths...)
			found = append(found, noteDelivered(s.view, task, objective.Delivers)...)
		}
	}
	return found
}

// hashOf sums up all that a change is built to. Records hold it, so what goes into it must stay as it is.
func hashOf(read *plan.Plan, delivers map[string]string) string {
	identity := sha256.New()
	fmt.Fprintln(identity, read.Goal, read.Constraints, read.Criteria, read.Verify, read.Forbidden)
	for _, task := range read.Tasks {
		fmt.Fprintln(identity, task.ID, task.Key, task.Done, task.Brief, task.After, task.Verify, task.Paths)
	}
	fmt.Fprintln(identity, delivers)
	return fmt.Sprintf("sha256:%x", identity.Sum(nil))
}

func (s *selector) colorPlan(objective *change.Objective) {
	ofPaths := risk.ColorOf(s.settings, objective.Planned)
	objective.MinColor = risk.Highest(leastColor(objective.Type), ofPaths)
	if objective.MinColor == ofPaths {
		objective.Why = risk.WhyColor(s.settings, objective.Planned)
	}
	if len(objective.Delivers) > 0 {
		objective.MinColor = risk.Highest(objective.MinColor, risk.Yellow)
	}
}

// noteDelivered adds the pending requirements that a task names to delivers.
func noteDelivered(v *project.View, task *plan.Task, delivers map[string]string) finding.List {
	var faults finding.List
	for _, id := range task.Requirements {
		r := v.Spec().Get(id)
		if r == nil {
			message := fmt.Sprintf("task %s names %s, which is no requirement here", task.ID, id)
			const fix = "commit the requirement first, if the plan is to deliver it"
			faults = append(faults, finding.Warn("unknown_requirement", message, fix).At(task.File, task.Line))
			continue
		}
		standing, err := v.Standing(r)
		if err != nil || v.Spec().Faults.Failed() {
			faults = slices.Concat(faults, finding.From(err), v.Spec().Faults)
		} else if standing.Category != spec.Done {
			delivers[r.ID] = r.Hash()
		}
	}
	return faults
}

func assignment(unit plan.Unit, delivers map[string]string) change.Assignment {
	a := change.Assignment{
		ID: unit.ID, Title: unit.Title, Brief: unit.Brief, After: unit.After, Verify: unit.Verify,
		Creates: unit.Creates, Forbidden: unit.Forbidden, Manual: unit.Manual,
	}
	for _, task := range unit.Tasks {
		a.Paths = append(a.Paths, task.Paths...)
		covered := proof.Task{ID: task.ID, Title: task.Title, File: task.File, Key: task.Key, Body: bodyOf(task)}
		a.Covers = append(a.Covers, covered)
		for _, id := range task.Requirements {
			if delivers[id] != "" && !slices.Contains(a.Requirements, id) {
				a.Requirements = append(a.Requirements, id)
			}
		}
	}
	return a
}

// planName picks the words that tell a plan from others: not "tasks.md", nor a leading date.
func planName(where string) string {
	where = filepath.ToSlash(where)
	name := strings.TrimSuffix(path.Base(where), path.Ext(where))
	if slices.Contains([]string{"tasks", "plan"}, strings.ToLower(name)) {
		name = path.Base(path.Dir(where))
	}
	if dated := len("2006-01-02-"); len(name) > dated {
		if _, err := time.Parse("2006-01-02-", name[:dated]); err == nil {
			return name[dated:]
		}
	}
	return name
}
