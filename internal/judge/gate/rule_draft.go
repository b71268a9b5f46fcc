package gate

import (
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/plan"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

func onlySpecsAndPlans(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	allowed := []string{spec.TextFile, spec.MatrixFile, spec.FeaturesDir + "/**/*.feature", plan.ProposalsDir + "/*.md"}
	others := e.Diff.NamesOf(func(f *File) bool { return !f.New.Regular() || !risk.Match(allowed, f.Name) })
	return refuseFiles(others, "a proposal only adds to specs and plans, and this changes or removes", "undo that"), nil
}

// plansAreSound holds when a proposal has a plan, and each of its plans passes its pre-flight.
func plansAreSound(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	plans := e.Diff.NamesOf(func(f *File) bool { return risk.Match([]string{plan.ProposalsDir}, f.Name) })
	if len(plans) == 0 {
		const fix = "write it to " + plan.ProposalsDir + "/<short-name>.md"
		return []proof.Failure{{Rule: proof.Owed, Message: "there is no plan", Fix: fix}}, nil
	}
	head, err := e.Project.At(e.Head)
	if err != nil {
		return nil, fmt.Errorf("read the proposal: %w", err)
	}
	var faults finding.List
	for _, name := range plans {
		faults = append(faults, planFaults(e, head, name)...)
	}
	return errorsAsFailures("", faults), nil
}

func planFaults(e *Evidence, head *project.View, name string) finding.List {
	read, err := plan.Read(head.Files, name)
	if err != nil {
		return finding.From(err)
	}
	faults := read.Preflight(func(file string) bool { return risk.Protected(e.Settings, file) })
	for _, task := range read.Tasks {
		for _, id := range task.Requirements {
			if head.Spec().Get(id) == nil {
				unknown := finding.New("unknown_requirement", id+" is no requirement", "define it, or correct the id")
				faults = append(faults, unknown.At(task.File, task.Line))
			}
		}
	}
	return faults
}
