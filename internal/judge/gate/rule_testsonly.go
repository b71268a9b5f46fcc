package gate

import (
	"context"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// testChangeAddsOnlyTests is Gained for a change of the type "test": new passing tests, and no source touched.
func testChangeAddsOnlyTests(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	if e.Type != spec.Test {
		return nil, nil
	}
	source := e.Diff.NamesOf(func(f *File) bool {
		return f.ChangesCode() && !risk.IsManifest(f.Name) && risk.ColorOf(e.Settings, []string{f.Name}) != risk.Green
	})
	if len(source) > 0 {
		message := "a change of type test touches source files: " + finding.Some(source, 10)
		return []proof.Failure{{Rule: proof.Gained, Message: message, Fix: "change only tests"}}, nil
	}
	var added Tests
	for _, suite := range e.Suites {
		found, err := newPassingTests(ctx, e, suite)
		if err != nil {
			return nil, err
		}
		added = append(added, found...)
	}
	if len(added) == 0 {
		failure := proof.Failure{Message: "no new test passes", Fix: "add a test that the test command runs"}
		return unlessGainedWaived(e, failure), nil
	}
	noteGained(e, added)
	return nil, nil
}

func newPassingTests(ctx context.Context, e *Evidence, s *Suite) (Tests, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	head, err := s.OnHead(ctx, s.ChangedInHead())
	if err != nil {
		return nil, err
	}
	isNew := func(test Test) bool {
		if test.IsSuite {
			return slices.ContainsFunc(e.Diff.Tests(), s.Holds)
		}
		return !test.Whole && !base.Passed(test)
	}
	return head.Tests.Where(head.Passed).Where(isNew), nil
}
