package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// requirementTestsPass holds the tests that are named after the requirements to passing, whatever
// they did on the base.
func requirementTestsPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	isOwed := namedAfter(e.Requirements)
	commands := slices.Collect(maps.Values(e.Settings.GateCommands()))
	traced := slices.ContainsFunc(commands, config.PerTask)
	var failures []proof.Failure
	for _, suite := range e.Suites {
		head, err := suite.OnHead(ctx, wholeSuite)
		if err != nil {
			return nil, err
		}
		owed := head.Tests.Where(isOwed)
		traced = traced || len(owed) > 0
		notPassing := slices.DeleteFunc(owed, head.Passed)
		if len(notPassing) > 0 {
			failures = append(failures, proof.Failure{
				Rule:    proof.Owed,
				Message: "named after the requirement, and failing or skipped: " + notPassing.String(),
				Detail:  head.Details(notPassing),
				Fix:     "make them pass",
			})
		}
	}
	hasScenarios := slices.ContainsFunc(e.Requirements, func(r *spec.Requirement) bool { return len(r.Scenarios) > 0 })
	e.Note(func(r *proof.Report) { r.Untraced = hasScenarios && !traced })
	return failures, nil
}

// namedAfter tells the tests that are named after some requirements: those that carry an id
// anywhere, and those whose name ends in a scenario's.
func namedAfter(requirements []*spec.Requirement) func(Test) bool {
	var ids, titles []string
	for _, r := range requirements {
		ownIDs, ownTitles := namesOf(r)
		ids = append(ids, ownIDs...)
		titles = append(titles, ownTitles...)
	}
	return func(test Test) bool {
		withoutParameters, _, _ := strings.Cut(test.Name, "[")
		name := asWords(withoutParameters)
		fullName := asWords(test.ID() + " " + test.File)
		carriesID := slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(fullName, id) })
		endsInTitle := slices.ContainsFunc(titles, func(title string) bool {
			return name == title || name == " test"+title || distinctive(title) && strings.HasSuffix(name, title)
		})
		return !test.IsSuite && (carriesID || endsInTitle)
	}
}

// gainedTestsStillPass holds merged changes to the tests that each of them gained alone.
func gainedTestsStillPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	lost := slices.Clone(e.MustPass)
	for _, suite := range e.Suites {
		head, err := suite.OnHead(ctx, wholeSuite)
		if err != nil {
			return nil, err
		}
		passing := head.Tests.Where(head.Passed)
		base, err := suite.OnBase(ctx)
		if err != nil {
			return nil, err
		}
		labels, newShapes := map[string]bool{}, map[string]bool{}
		for _, test := range passing {
			labels[test.Label] = true
			if base.Lacks(test) {
				newShapes[shapeOf(test.Label)] = true // its name may differ from run to run
			}
		}
		lost = slices.DeleteFunc(lost, func(name string) bool {
			// noteGained lists a whole suite with some files after its title.
			renamed := head.index[name] == nil && newShapes[shapeOf(name)]
			return labels[name] || renamed || passing.AreUnnamed() && strings.HasPrefix(name, suite.Title())
		})
	}
	if len(lost) == 0 {
		return nil, nil
	}
	message := "gained by the change, and not passing once it is merged: " + finding.Some(lost, 10)
	return []proof.Failure{{Rule: proof.Owed, Message: message}}, nil
}

// promisedFilesExist holds a task to the files that it says it creates.
func promisedFilesExist(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	head, err := e.Files(e.Head)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(e.MustExist), head.Exists)
	if len(missing) == 0 {
		return nil, nil
	}
	return []proof.Failure{{
		Rule:    proof.Owed,
		Message: "the task is to create files that are not there: " + finding.Some(missing, 10),
		Fix:     "create them, under these very names",
	}}, nil
}

// verificationsPass runs a task's own commands, one after the other.
func verificationsPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	var failures []proof.Failure
	for _, line := range e.Verify {
		command := Command{Key: "verify", Command: job.Command{Line: shell.Unpaged(line)}}
		result, err := e.Execute(ctx, e.HeadTree(), command)
		if err != nil {
			return nil, err
		}
		if !result.Green() {
			message := fmt.Sprintf("the verification `%s` %s", line, result.Outcome())
			failures = append(failures, proof.Failure{Rule: proof.Owed, Message: message, Detail: result.Text})
		}
	}
	return failures, nil
}
