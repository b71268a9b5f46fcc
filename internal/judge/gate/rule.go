package gate

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"sluice/internal/model/proof"
)

// Rule checks one thing about a change, and returns each way in which it does not hold. What a
// person should know besides, it puts in the report with [Evidence.Note]. An error means that there
// is no verdict.
//
// A rule relies on no other rule: it asks the evidence for all that it needs.
type Rule func(context.Context, *Evidence) ([]proof.Failure, error)

// inOrder checks rules one after the other, whatever they find.
func inOrder(rules ...Rule) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		var all []proof.Failure
		for _, rule := range rules {
			failures, err := rule(ctx, e)
			if err != nil {
				return nil, err
			}
			all = append(all, failures...)
		}
		return all, nil
	}
}

// together checks rules at the same time.
func together(rules ...Rule) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		var work errgroup.Group
		failures := make([][]proof.Failure, len(rules))
		for i, rule := range rules {
			work.Go(func() (err error) {
				failures[i], err = rule(ctx, e)
				return err
			})
		}
		err := work.Wait()
		return slices.Concat(failures...), err
	}
}

// eachSuite makes a rule of a check of one suite. The suites are checked at the same time.
func eachSuite(check func(context.Context, *Evidence, *Suite) ([]proof.Failure, error)) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		var rules []Rule
		for _, suite := range e.Suites {
			rules = append(rules, func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
				return check(ctx, e, suite)
			})
		}
		return together(rules...)(ctx, e)
	}
}

// parts are parts of the proof, as a report lists them.
type parts = []proof.Rule

// stage is a point at which a gate may stop. It stops at a failure that cannot be waived. After
// other failures it goes on, so that all the waivers are known at once.
type stage struct {
	rule Rule
	// decides names the parts of the proof that count as judged once the stage has run.
	decides parts
	// skipIf, if set, stops the gate before this stage also at some failures that can be waived.
	skipIf func(*Evidence, []proof.Failure) bool
}

func anyFailure(_ *Evidence, failures []proof.Failure) bool { return len(failures) > 0 }

// apply runs the stages of a gate, and finishes the report.
func apply(ctx context.Context, kind Kind, e *Evidence) (*proof.Report, error) {
	stages, known := gates[kind]
	if !known {
		return nil, fmt.Errorf("judge %s: there is no gate of the kind %q", e.Head, kind)
	}
	report := e.report
	var decided parts
	for _, stage := range stages {
		if len(report.Failures) > 0 && report.Waivable() == nil {
			break
		}
		if stage.skipIf != nil && stage.skipIf(e, report.Failures) {
			break
		}
		failures, err := stage.rule(ctx, e)
		if err != nil {
			return nil, err
		}
		report.Failures = append(report.Failures, failures...)
		decided = append(decided, stage.decides...)
	}
	conclude(report, decided)
	return report, nil
}
