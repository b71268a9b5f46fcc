package gate

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/proc"
	"sluice/internal/proof"
	"sluice/internal/spec"
)

func (t *trial) checks(ctx context.Context) error {
	var work errgroup.Group
	for _, check := range t.Settings.AllChecks(t.Kind != Loop) {
		if config.PerTask(check.Command) && len(t.Requirements) == 0 {
			continue
		}
		for _, values := range t.valuesFor(check.Command) {
			work.Go(func() error { return t.check(ctx, check, values) })
		}
	}
	work.Go(t.validateSpecs)
	return work.Wait()
}

func (t *trial) check(ctx context.Context, check config.Check, values proc.Values) error {
	command := job.Command{Line: check.Command, Values: values}
	head, err := t.submit(ctx, check.Key, onHead, t.Head, command, nil)
	if err != nil || head.Green() {
		return err
	}
	failure := proof.Failure{Rule: proof.Checks, Message: fmt.Sprintf("the check %s (`%s`) %s", check.Name, check.Command, head.Outcome()), Detail: head.Text}
	if !config.PerTask(check.Command) {
		base, err := t.submit(ctx, check.Key, onBase, t.Base, command, nil)
		if err != nil {
			return err
		}
		if failure.Stuck = !base.Green(); failure.Stuck {
			failure.Message += ", and fails without the change too"
			failure.Fix = "make it pass on the main branch, or take it out of the settings"
		}
	}
	t.fail(failure)
	return nil
}

// validateSpecs holds the change to adding nothing to what `validate --strict-tdd` finds.
func (t *trial) validateSpecs() error {
	if !slices.ContainsFunc(t.changed.names(), spec.Reads) {
		return nil
	}
	head, err := t.project.At(t.Head)
	if err != nil {
		return err
	}
	found := head.Spec().Validate(true)
	if !found.Failed() {
		return nil
	}
	base, err := t.project.At(t.Base)
	if err != nil {
		return err
	}
	known := map[finding.Finding]bool{}
	for _, f := range base.Spec().Validate(true) {
		known[f.At(f.File, 0)] = true
	}
	for _, f := range found {
		if !known[f.At(f.File, 0)] && f.Severity == finding.Error {
			t.fail(proof.Failure{Rule: proof.Checks, Message: "validate finds: " + f.Error(), Fix: f.Fix})
		}
	}
	return nil
}
