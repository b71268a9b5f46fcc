package stack

import (
	"path"
	"slices"

	"sluice/internal/base/stack/kit"
)

// Manifests match the files that declare or pin dependencies.
func Manifests() kit.Patterns {
	return gatherPatterns(func(s *kit.Stack) kit.Patterns { return s.Manifests })
}

// Settings match the files that steer tests or checks.
func Settings() kit.Patterns {
	return gatherPatterns(func(s *kit.Stack) kit.Patterns { return s.Settings })
}

func gatherPatterns(patterns func(*kit.Stack) kit.Patterns) kit.Patterns {
	return kit.Patterns{
		Names: gather(func(s *kit.Stack) []string { return patterns(s).Names }),
		Paths: gather(func(s *kit.Stack) []string { return patterns(s).Paths }),
	}
}

// Vendored returns globs of the folders that hold copies of dependencies.
func Vendored() []string { return gather(func(s *kit.Stack) []string { return s.Vendored }) }

// IsLoadedAnywhere reports whether a runner loads a file of this name even among fixtures.
func IsLoadedAnywhere(file string) bool {
	return anyLists(path.Base(file), func(s *kit.Stack) []string { return s.LoadedAnywhere })
}

// RootFiles returns the names of the files that mark the folder of a package.
func RootFiles() []string { return gather(func(s *kit.Stack) []string { return s.RootFiles }) }

// PackageFiles returns the manifests that state a package's version and describe it.
func PackageFiles() []kit.PackageFile {
	var files []kit.PackageFile
	for _, s := range all {
		if s.PackageFile != nil {
			files = append(files, *s.PackageFile)
		}
	}
	return files
}

// Scripts returns the project's own scripts that a command of these words runs.
func Scripts(project kit.FileReader, words []string) []kit.Script {
	var scripts []kit.Script
	for _, s := range all {
		if s.Scripts != nil {
			scripts = append(scripts, s.Scripts(project, words)...)
		}
	}
	return scripts
}

// IsTestScript reports whether a file is of a kind that can be run as a test by its path.
func IsTestScript(file string) bool {
	return anyLists(path.Ext(file), func(s *kit.Stack) []string { return s.TestScripts })
}

// TestHelpers returns the words that runners give a meaning in the names of files that only serve tests.
func TestHelpers() []string { return gather(func(s *kit.Stack) []string { return s.TestHelpers }) }

// InlineTests tells apart the code and the tests of one source file.
type InlineTests = kit.InlineTests

// InlineTestsOf returns nil for a file that cannot hold tests beside its code.
func InlineTestsOf(file string) *InlineTests {
	for _, s := range all {
		if s.Inline != nil && slices.Contains(s.Sources, path.Ext(file)) {
			return s.Inline
		}
	}
	return nil
}
