package plan

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
)

// Preflight reports all that is wrong with the open tasks, in the order of the files. A nil
// protected protects nothing.
func (p *Plan) Preflight(protected func(path string) bool) finding.List {
	found := slices.Clone(p.faults)
	var unchecked []*Task
	for _, t := range p.Tasks {
		if t.Done {
			continue
		}
		found = append(found, t.missingParts()...)
		if t.Manual {
			continue
		}
		if t.format != Sluice && !t.tiny && len(t.children) == 0 && !t.hasCheck && len(t.Verify) == 0 {
			unchecked = append(unchecked, t)
		}
		for _, file := range t.Paths {
			switch {
			case risk.Match(p.Forbidden, file) || risk.Match(t.Forbidden, file):
				found = append(found, finding.New("forbidden_path",
					fmt.Sprintf("task %s changes %s, which a constraint forbids", t.ID, file),
					"take the file out of the task, or loosen the constraint").At(t.File, t.Line))
			case protected != nil && protected(file):
				found = append(found, finding.New("protected_path",
					fmt.Sprintf("task %s changes %s, which no agent may change", t.ID, file),
					"make that change yourself, and take the file out of the task").At(t.File, t.Line))
			}
		}
	}
	if len(unchecked) > 0 {
		var ids []string
		for _, t := range unchecked {
			ids = append(ids, t.ID)
		}
		found = append(found, finding.Warn("no_verification",
			fmt.Sprintf("only the project's tests and checks will judge %s with no verification: %s",
				finding.Count(len(ids), "task"), finding.Some(ids, 5)),
			"give each a command that passes once it is done").At(unchecked[0].File, unchecked[0].Line))
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return found
}

// missingParts reports what a task's own format demands and the task lacks.
func (t *Task) missingParts() finding.List {
	var found finding.List
	if t.format == Sluice && !t.hasOutcome {
		found = append(found, finding.New("no_outcome", fmt.Sprintf("task %s has no outcome", t.ID),
			`say under "## Outcome" what is true once it is done`))
	}
	switch {
	case t.format != Sluice && t.Title == "" && t.text == "":
		found = append(found, finding.New("no_outcome", fmt.Sprintf("task %s says nothing", t.ID),
			"say what is to be done, or remove it"))
	case t.format != Sluice || t.Manual:
	case !t.hasCheck:
		found = append(found, finding.New("no_verification", fmt.Sprintf("task %s has no verification", t.ID),
			`list under "## Verification" the commands that pass once it is done`))
	case len(t.Verify) == 0:
		found = append(found, finding.Warn("no_command",
			fmt.Sprintf("the verification of task %s has no command that Sluice will run", t.ID),
			"put in backticks a command that ends by itself and needs only the checkout"))
	}
	for i := range found {
		found[i] = found[i].At(t.File, t.Line)
	}
	return found
}

func forbidsAny(rule string, paths []string) bool {
	return slices.ContainsFunc(paths, func(file string) bool { return risk.Match([]string{rule}, file) })
}
