package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/risk"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

// Selection is the part of a suite to run. The zero value is all of it.
type Selection struct {
	// Files are test files, which the suite's focus command takes.
	Files []string
	// line is the suite's command, narrowed by its runner's own means.
	line string
}

var wholeSuite Selection

// IsWhole reports whether the selection leaves nothing out.
func (s Selection) IsWhole() bool { return len(s.Files) == 0 && s.line == "" }

// ChangedInHead selects the test files that the change adds or edits.
func (s *Suite) ChangedInHead() Selection { return s.selectChanged((*File).InHead) }

// ChangedInBase selects the test files that the change edits or removes.
func (s *Suite) ChangedInBase() Selection { return s.selectChanged((*File).InBase) }

// selectChanged selects the whole suite where less would not do: a changed helper or fixture can
// bear on any test.
func (s *Suite) selectChanged(wanted func(*File) bool) Selection {
	if s.settings.Focus == "" || s.evidence.Kind != Merge {
		return wholeSuite
	}
	var selection Selection
	for _, file := range s.evidence.Diff {
		switch {
		case file.inline.testsChanged:
			return wholeSuite
		case !s.Holds(file.Name):
		case !s.runsAlone(file.Name):
			return wholeSuite
		case wanted(file):
			selection.Files = append(selection.Files, file.Name)
		}
	}
	return selection
}

// selectTests selects some tests of a tree and as few others as it can, and returns their run there. A selection is
// used only if it is seen to pass them all.
func (s *Suite) selectTests(ctx context.Context, tree Tree, tests Tests, otherwise Selection) (Selection, Run, error) {
	files, err := s.evidence.Files(tree.commit)
	if err != nil {
		return Selection{}, Run{}, err
	}
	var cases []testreport.Case
	for _, test := range tests {
		if !test.IsSuite {
			cases = append(cases, test.Case)
		}
	}
	changed := s.evidence.Diff.NamesOf(func(f *File) bool { return f.ChangesTests() && files.Exists(f.Name) })
	if line, narrowed := stack.Narrow(files, s.settings.Run, cases, changed); narrowed {
		selection := Selection{line: line}
		tree.noAdvice = true
		run, err := s.Run(ctx, tree, selection)
		if err != nil || len(tests.Where(run.Passed)) == len(tests) {
			return selection, run, err
		}
	}
	run, err := s.Run(ctx, tree, otherwise)
	return otherwise, run, err
}

// changesHelper reports whether the change touches something that any of the suite's tests may use.
func (s *Suite) changesHelper() bool {
	return slices.ContainsFunc(s.evidence.Diff, func(f *File) bool { return s.Holds(f.Name) && !s.runsAlone(f.Name) })
}

var (
	fixtureFolders = []string{"**/__snapshots__", "**/testdata", "**/fixtures"}
	helperWords    = []string{"help", "util", "fixture", "data", "support", "setup", "common", "lib", "mock"}
	// plainScripts are the extensions of tests that need no runner.
	plainScripts = []string{".sh", ".bats", ".t"}
)

// runsAlone reports whether a file is a test and not something that tests use. In a project
// that names no test by the usual conventions, any script but the usual helpers is one.
func (s *Suite) runsAlone(file string) bool {
	if risk.NamedAsTest(file) {
		return !risk.Match(fixtureFolders, file)
	}
	isHelper := slices.ContainsFunc(slices.Concat(helperWords, stack.TestHelpers()), func(word string) bool {
		return strings.Contains(strings.ToLower(file), word)
	})
	isScript := stack.IsTestScript(file) || slices.Contains(plainScripts, path.Ext(file))
	return isScript && !isHelper && !slices.ContainsFunc(s.FilesOnBase(), risk.NamedAsTest)
}
