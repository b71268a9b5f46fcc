package risk

import (
	"path"
	"slices"

	"sluice/internal/base/config"
)

var testNames = []string{
	"*_test.*", "*.test.*", "*.spec.*", "*_spec.*", "*-test.*", "test_*.*",
	"*Test.{java,kt,scala,groovy,cs,php}", "*Tests.{java,kt,scala,groovy,cs,php}",
}

var testFolders = []string{"**/test", "**/tests", "**/__tests__", "**/__snapshots__", "**/testdata", "spec"}

// NamedAsTest reports whether a file's name is one that test runners look for.
func NamedAsTest(file string) bool { return Match(testNames, path.Base(file)) }

// InSuite reports whether a path is one of a suite's tests or fixtures.
func InSuite(suite config.Suite, file string) bool {
	switch {
	case Outside(file):
		return false
	case len(suite.Paths) > 0:
		return Match(suite.Paths, file)
	}
	return NamedAsTest(file) || Match(testFolders, path.Dir(file))
}

// IsTest reports whether a path belongs to any suite.
func IsTest(settings *config.Settings, file string) bool {
	return slices.ContainsFunc(settings.AllSuites(), func(suite config.Suite) bool { return InSuite(suite, file) })
}
