package gate

import (
	"sluice/internal/finding"
	"sluice/internal/plan"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// JudgeDraft is the gate for a planner's proposal: it holds only specs and plans, adds nothing to
// what validation finds, and its plans pass their pre-flight. It runs no command.
func (j *Judge) JudgeDraft(request Request) (*proof.Report, error) {
	t := j.newTrial(request)
	var err error
	if t.changed, err = readChanges(j.project, request); err != nil {
		return nil, err
	}
	t.report.Code, t.report.Color = t.changed.names(), risk.Yellow
	draftable := []string{spec.TextFile, spec.MatrixFile, spec.FeaturesDir + "/**/*.feature", plan.ProposalsDir + "/*.md"}
	if others := t.changed.namesOf(func(f changedFile) bool { return !f.New.Regular() || !risk.Match(draftable, f.name) }); len(others) > 0 {
		t.fail(proof.Failure{Rule: proof.Guard, Message: "a proposal only adds to specs and plans, and this changes or removes: " + finding.Some(others, 10), Fix: "undo that"})
		return t.conclude(nil), nil
	}
	head, err := j.project.At(request.Head)
	if err != nil {
		return nil, err
	}
	plans := t.changed.namesOf(func(f changedFile) bool { return risk.Match([]string{plan.ProposalsDir}, f.name) })
	if len(plans) == 0 {
		t.fail(proof.Failure{Rule: proof.Owed, Message: "there is no plan", Fix: "write it to " + plan.ProposalsDir + "/<short-name>.md"})
	}
	for _, name := range plans {
		for _, fault := range t.planFaults(head, name) {
			if fault.Severity == finding.Error {
				t.fail(proof.Failure{Rule: proof.Checks, Message: fault.Error(), Fix: fault.Fix})
			}
		}
	}
	if err := t.validateSpecs(); err != nil {
		return nil, err
	}
	return t.conclude([]proof.Rule{proof.Guard, proof.Owed, proof.Checks}), nil
}

func (t *trial) planFaults(head *project.View, name string) finding.List {
	read, err := plan.Read(head.Files, name)
	if err != nil {
		return finding.From(err)
	}
	faults := read.Preflight(func(file string) bool { return risk.Protected(t.Settings, file) })
	for _, task := range read.Tasks {
		for _, id := range task.Requirements {
			if head.Spec().Get(id) == nil {
				faults = append(faults, finding.New("unknown_requirement", id+" is no requirement", "define it, or correct the id").At(task.File, task.Line))
			}
		}
	}
	return faults
}
