package gate

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// mutationTestingPasses holds a red change's tests to catching faults that are planted in its code.
func mutationTestingPasses(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	code := slices.DeleteFunc(e.Diff.Code(), func(file string) bool {
		return risk.IsManifest(file) || risk.IsDocument(file)
	})
	if e.Color != risk.Red || len(code) == 0 {
		return nil, nil
	}
	values := shell.Values{"files": asOperands(code)}
	var failures []proof.Failure
	for _, suite := range e.Settings.AllSuites() {
		if suite.Mutation == "" {
			continue
		}
		command := job.Command{Line: suite.Mutation, Values: values, Alone: suite.Alone}
		result, err := e.Execute(ctx, e.HeadTree(), Command{Key: suite.Key() + ".mutation", Command: command})
		if err != nil {
			return nil, err
		}
		if !result.Green() {
			failures = append(failures, proof.Failure{
				Rule:    proof.Checks,
				Message: fmt.Sprintf("mutation testing (`%s`) %s", suite.Mutation, result.Outcome()),
				Detail:  result.Text,
				Fix:     "add tests, in new files, that catch the surviving mutants",
			})
		}
	}
	return failures, nil
}
