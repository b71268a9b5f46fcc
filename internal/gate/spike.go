package gate

import (
	"context"
	"strings"

	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// JudgeSpike is the gate for a spike's variant: it passes the guard and holds a decision record. Its
// code never lands, so no command is run. decision is the record's first line under "Decision".
func (j *Judge) JudgeSpike(ctx context.Context, request Request) (report *proof.Report, decision string, err error) {
	t := j.newTrial(request)
	if t.changed, err = readChanges(j.project, request); err != nil {
		return nil, "", err
	}
	t.report.Code, t.report.Color = t.changed.names(), risk.Green
	if err := t.guard(ctx); err != nil {
		return nil, "", err
	}
	head, err := j.project.Repo.Files(request.Head, j.project.Dir)
	if err != nil {
		return nil, "", err
	}
	for _, name := range t.changed.namesOf(func(f changedFile) bool {
		return f.New.Regular() && risk.Match([]string{spec.DecisionRecords}, f.name)
	}) {
		if doc, err := document.Read(head, name); err == nil {
			for _, heading := range doc.Outline().Headings {
				if strings.EqualFold(heading.Title, "Decision") && decision == "" {
					decision, _, _ = strings.Cut(doc.Slice(heading.Body), "\n\n")
				}
			}
		}
	}
	if decision == "" {
		t.fail(proof.Failure{Rule: proof.Owed, Message: "there is no decision record", Fix: `write docs/adr/<name>.md, with a section "## Decision"`})
	}
	return t.conclude([]proof.Rule{proof.Guard, proof.Owed}), finding.Line(decision, 300), nil
}
