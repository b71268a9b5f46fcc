package gate

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/risk"
	"sluice/internal/base/stack"
)

// Selection is the part of a suite to run. The zero value is all of it.
type Selection struct {
	// Files are test files, which the suite's focus command takes.
	Files []string
}

var wholeSuite Selection

// IsWhole reports whether the selection leaves nothing out.
func (s Selection) IsWhole() bool { return len(s.Files) == 0 }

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
