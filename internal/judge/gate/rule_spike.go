package gate

import (
	"context"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

func decisionIsRecorded(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	decision, err := decisionOf(e)
	if err != nil || decision != "" {
		return nil, err
	}
	return []proof.Failure{{
		Rule:    proof.Owed,
		Message: "there is no decision record",
		Fix:     `write docs/adr/<name>.md, with a section "## Decision"`,
	}}, nil
}

// decisionOf returns the first paragraph under "Decision" in the change's decision records, or "".
func decisionOf(e *Evidence) (string, error) {
	head, err := e.Files(e.Head)
	if err != nil {
		return "", err
	}
	records := e.Diff.NamesOf(func(f *File) bool {
		return f.New.Regular() && risk.Match([]string{spec.DecisionRecords}, f.Name)
	})
	for _, name := range records {
		doc, err := document.Read(head, name)
		if err != nil {
			continue // what cannot be read decides nothing
		}
		for _, heading := range doc.Outline().Headings {
			paragraph, _, _ := strings.Cut(doc.Slice(heading.Body), "\n\n")
			if strings.EqualFold(heading.Title, "Decision") && paragraph != "" {
				return paragraph, nil
			}
		}
	}
	return "", nil
}
