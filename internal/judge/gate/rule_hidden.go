package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// hiddenTestsPass runs the suites with the hidden tests that are due. They must run, and pass; for a
// change that delivers no requirement, those that failed before may go on failing. The builder
// learns only that some failed.
func hiddenTestsPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	if len(e.Settings.Protect.Hidden) == 0 {
		return nil, nil
	}
	baseTree, headTree, due, err := treesWithHidden(e)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	var failures []proof.Failure
	for _, suite := range e.Suites {
		files := slices.DeleteFunc(slices.Clone(due), func(file string) bool { return !suite.Holds(file) })
		if len(files) == 0 && len(e.Suites) > 1 {
			continue
		}
		runs, err := runWithHidden(ctx, suite, baseTree, headTree)
		if err != nil {
			return nil, err
		}
		failures = append(failures, runs.failures(e, suite, files)...)
	}
	return failures, nil
}

// treesWithHidden returns the base and the head with the hidden files that are due, and those files.
func treesWithHidden(e *Evidence) (base, head Tree, due []string, err error) {
	due, notDue, err := hiddenFiles(e)
	if err != nil {
		return Tree{}, Tree{}, nil, err
	}
	baseCommit, headCommit, err := e.Project.WithoutHidden(e.realBase, e.realHead, notDue)
	if err != nil {
		return Tree{}, Tree{}, nil, fmt.Errorf("leave out the hidden tests that are not due: %w", err)
	}
	// Advice could quote a hidden test.
	base = Tree{commit: baseCommit, name: onBase, noAdvice: true}
	head = Tree{commit: headCommit, name: onHidden, noAdvice: true}
	return base, head, due, nil
}

// hiddenRuns are a suite's runs before and after the change with the hidden tests, and after it without them.
type hiddenRuns struct{ before, after, visible Run }

func runWithHidden(ctx context.Context, s *Suite, base, head Tree) (hiddenRuns, error) {
	visible, err := s.OnHead(ctx, wholeSuite)
	if err != nil {
		return hiddenRuns{}, err
	}
	before, err := s.Run(ctx, base, wholeSuite)
	if err != nil {
		return hiddenRuns{}, err
	}
	after, err := s.RunExcusingFlakes(ctx, head, wholeSuite, before)
	return hiddenRuns{before, after, visible}, err
}

func (r hiddenRuns) failures(e *Evidence, s *Suite, files []string) []proof.Failure {
	allMustPass := len(e.Requirements) > 0
	failing := r.after.Tests.Where(func(test Test) bool {
		return r.after.Failed(test) && !r.visible.Failed(test) && (allMustPass || !r.before.Failed(test))
	})
	gone := r.before.Tests.Where(func(test Test) bool {
		passedHidden := r.visible.Lacks(test) && r.before.Passed(test) && !test.Whole
		return passedHidden && !r.after.Passed(test) && !r.after.Failed(test) && !e.Waive(test)
	})
	failing = append(failing, gone...)
	crashed := r.after.FailedUnexplained() && !r.visible.FailedUnexplained()
	if len(failing) > 0 || crashed && (allMustPass || !r.before.FailedUnexplained()) {
		named := failing.Where(func(test Test) bool { return !test.IsSuite })
		return []proof.Failure{{
			Rule:    proof.Owed,
			Message: "tests that you cannot see fail",
			Private: strings.TrimSpace(named.String() + "\n" + r.after.Details(failing)),
			Fix:     "they check the same behaviour with other data: make the code right in general",
		}}
	}
	mayBeHidden := func(test Test) bool { return test.IsSuite || r.visible.Lacks(test) }
	aCheckMayRunThem := len(e.Settings.MergeChecks) > 0 && !slices.ContainsFunc(files, s.Holds)
	if aCheckMayRunThem || slices.ContainsFunc(r.after.Tests, mayBeHidden) {
		return nil
	}
	return []proof.Failure{{
		Rule:    proof.Owed,
		Message: s.Title() + " runs none of the hidden tests",
		Private: finding.Some(files, 10),
		Fix:     "make it reach the paths under protect.hidden",
		Stuck:   true,
	}}
}

// hiddenFiles returns the hidden files that are due, and those that are not: they name requirements,
// in their path or their text, and all of those are still to come. Such a file may not even compile yet.
func hiddenFiles(e *Evidence) (due, notDue []string, err error) {
	view, err := e.Project.At(e.realBase)
	if err != nil {
		return nil, nil, fmt.Errorf("read the hidden tests: %w", err)
	}
	standings, _ := view.Standings() // a damaged proof leaves its requirement pending
	var current, later []string
	for _, r := range standings {
		isOwn := slices.ContainsFunc(e.Requirements, func(own *spec.Requirement) bool { return own.ID == r.ID })
		ids, titles := namesOf(r.Requirement)
		if isOwn || r.Category == spec.Done {
			current = append(append(current, ids...), titles...)
		} else {
			later = append(append(later, ids...), titles...)
		}
	}
	for _, file := range view.TestFiles(config.Suite{Paths: e.Settings.Protect.Hidden}) {
		content, _ := view.Files.ReadFile(file) // what cannot be read names nothing
		words := asWords(file + " " + string(content))
		isNamed := func(name string) bool { return distinctive(name) && strings.Contains(words, name) }
		if slices.ContainsFunc(later, isNamed) && !slices.ContainsFunc(current, isNamed) {
			notDue = append(notDue, file)
		} else {
			due = append(due, file)
		}
	}
	return due, notDue, nil
}

func isMergeCheck(e *Evidence, check config.Check) bool {
	return !slices.Contains(e.Settings.AllChecks(false), check)
}

// passesWithHiddenTests is passes for a merge check, which may be what runs the hidden tests. The builder hears only
// of what it finds without them.
func (c projectCheck) passesWithHiddenTests(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	base, head, due, err := treesWithHidden(e)
	if err != nil {
		return nil, err
	}
	if len(due) == 0 {
		return c.passes(ctx, e)
	}
	after, err := e.Execute(ctx, head, c.command())
	if err != nil || after.Green() {
		return nil, err
	}
	visible, err := c.passes(ctx, e)
	if err != nil || len(visible) > 0 && !visible[0].Stuck {
		return visible, err
	}
	before, err := e.Execute(ctx, base, c.command())
	if err != nil {
		return nil, err
	}
	_, hasDebt, err := c.recordedDebt(e)
	added, _ := after.Found.Beyond(before.Found, func(string) bool { return true })
	if err != nil || hasDebt && !before.Green() && len(added) == 0 && after.Found.Lines <= before.Found.Lines {
		return visible, err
	}
	return []proof.Failure{{
		Rule:    proof.Checks,
		Message: "the check " + c.Name + " fails with tests that you cannot see",
		Private: after.Text,
		Fix:     "they check the same behaviour with other data: make the code right in general",
		// A requirement's hidden tests are meant to fail before it is built.
		Stuck: !before.Green() && len(e.Requirements) == 0,
	}}, nil
}
