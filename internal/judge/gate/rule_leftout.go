package gate

import (
	"context"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
)

// noteTestsLeftOut counts the tests that the proof says nothing about.
func noteTestsLeftOut(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil || head.Tests.AreUnnamed() {
		return nil, err
	}
	skipped := head.Tests.Where(func(test Test) bool { return test.Outcome == testreport.Skipped })
	e.Note(func(r *proof.Report) {
		r.LeftOut.Failing.Add(head.Tests.Where(head.Failed).Labels()...)
		r.LeftOut.Skipped.Add(skipped.Labels()...)
	})
	return nil, nil
}

// changedTestsAreRun holds when some suite ran each test file that the change adds or edits. It also notes the
// changed sources that no suite covers.
func changedTestsAreRun(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	files, err := e.Files(e.Head)
	if err != nil {
		return nil, err
	}
	changed := e.Diff.NamesOf(func(f *File) bool { return f.InHead() && (f.IsTest || risk.NamedAsTest(f.Name)) })
	var cases []testreport.Case
	tests := e.Diff.Tests()
	allReport := true
	for _, suite := range e.Suites {
		head, err := suite.OnHead(ctx, wholeSuite)
		if err != nil {
			return nil, err
		}
		// A command that is a task's own, or has only an exit code, does not say all that it would run.
		allReport = allReport && suite.remembers()
		cases = append(cases, head.Result.Tests...)
		tests = append(tests, suite.FilesOnBase()...)
	}
	var unrun []string
	if allReport {
		unrun = stack.UnexecutedAmong(files, changed, tests, cases)
		tests = withoutUnrunModules(e, files, tests, cases)
	}
	sources := slices.DeleteFunc(e.Diff.Code(), func(file string) bool { return slices.Contains(changed, file) })
	uncovered := stack.Uncovered(files, sources, append(tests, inlineTested(e, sources)...))
	e.Note(func(r *proof.Report) { r.LeftOut.Uncovered.Add(uncovered...) })

	unrun = slices.DeleteFunc(unrun, func(file string) bool {
		return e.useWaivers(func(w proof.Waiver) bool { return w.Is(file) }, file)
	})
	if len(unrun) == 0 {
		return nil, nil
	}
	return []proof.Failure{{
		Rule:    proof.Owed,
		Message: "no suite ran these new or changed test files: " + finding.Some(unrun, 10),
		Fix: "put the tests where the test command finds them; " +
			"if they are meant to run elsewhere, ask for a waiver of each file, with the reason",
		Waive: unrun,
	}}, nil
}

// withoutUnrunModules returns the test files less those beside the changed sources that no suite ran, as in a
// nested module.
func withoutUnrunModules(e *Evidence, files stack.Files, tests []string, cases []testreport.Case) []string {
	topFolders := map[string]bool{}
	for _, source := range e.Diff.Code() {
		if top, _, nested := strings.Cut(source, "/"); nested {
			topFolders[top] = true
		}
	}
	beside := slices.DeleteFunc(slices.Clone(tests), func(test string) bool {
		top, _, _ := strings.Cut(test, "/")
		return !topFolders[top]
	})
	unrun := map[string]bool{}
	for _, file := range stack.UnexecutedAmong(files, beside, tests, cases) {
		unrun[file] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return unrun[test] })
}

// inlineTested returns the sources that hold tests beside their code.
func inlineTested(e *Evidence, sources []string) []string {
	return e.Diff.NamesOf(func(f *File) bool { return f.inline.hadTests && slices.Contains(sources, f.Name) })
}
