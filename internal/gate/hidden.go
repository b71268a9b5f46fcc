package gate

import (
	"context"
	"strings"

	"sluice/internal/git"
	"sluice/internal/proof"
	"sluice/internal/testreport"
)

// hiddenTests runs the suites with the hidden tests in place. Each must pass, unless it failed
// before and is named after another requirement, or the change delivers no requirement. The builder
// learns only that some failed.
func (t *trial) hiddenTests(ctx context.Context, base, head git.ID) error {
	if t.Kind != Merge || len(t.report.Failures) > 0 {
		return nil
	}
	view, err := t.project.At(base)
	if err != nil {
		return err
	}
	owes := t.owedMatcher()
	others := (&trial{Request: Request{Kind: Merge, Requirements: view.Spec().Requirements}}).owedMatcher()
	advice := t.report.Advice
	defer func() { t.report.Advice = advice }() // it could quote a hidden test
	for _, s := range t.suites {
		before, err := s.run(ctx, onBase, base, nil, false)
		if err != nil {
			return err
		}
		after, err := s.runForgivingFlakes(ctx, before, onHidden, head, nil)
		if err != nil {
			return err
		}
		due := func(c testreport.Case) bool {
			return s.head.outcomes[c.ID()] == testreport.Absent && (!before.failed(c) || len(t.Requirements) > 0 && (owes(c) || !others(c)))
		}
		failing := after.where(func(c testreport.Case) bool { return after.failed(c) && due(c) })
		failing = append(failing, before.where(func(c testreport.Case) bool {
			return before.passed(c) && !c.Whole && !after.passed(c) && !after.failed(c) && s.head.outcomes[c.ID()] == testreport.Absent && !s.waive(c)
		})...)
		if len(failing) > 0 || after.unexplained() && (!before.unexplained() || len(t.Requirements) > 0) {
			t.fail(proof.Failure{
				Rule: proof.Owed, Message: "tests that you cannot see fail", Private: strings.TrimSpace(s.list(failing) + "\n" + s.details(failing, after)),
				Fix: "they check the same requirement with other data: make the code right in general",
			})
		}
	}
	return nil
}
