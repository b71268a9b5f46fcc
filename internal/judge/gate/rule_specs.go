package gate

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// specsStayValid holds the change to adding nothing to what `validate --strict-tdd` finds.
func specsStayValid(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	if !slices.ContainsFunc(e.Diff.Names(), spec.Reads) {
		return nil, nil
	}
	head, err := e.Project.At(e.Head)
	if err != nil {
		return nil, fmt.Errorf("read the head's specs: %w", err)
	}
	found := head.Spec().Validate(true)
	if !found.Failed() {
		return nil, nil
	}
	base, err := e.Project.At(e.Base)
	if err != nil {
		return nil, fmt.Errorf("read the base's specs: %w", err)
	}
	return errorsAsFailures("validate finds: ", found.Since(base.Spec().Validate(true))), nil
}

// errorsAsFailures fails Checks for each finding that is more than a warning.
func errorsAsFailures(prefix string, found finding.List) []proof.Failure {
	var failures []proof.Failure
	for _, f := range found {
		if f.Severity == finding.Error {
			failures = append(failures, proof.Failure{Rule: proof.Checks, Message: prefix + f.Error(), Fix: f.Fix})
		}
	}
	return failures
}
