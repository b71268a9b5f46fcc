// Package stack works out how an existing project runs its tests, and which tests a run missed.
package stack

import (
	"io/fs"
	"slices"

	"sluice/internal/testreport"
)

// Stack is the settings for one test suite.
type Stack struct {
	// Name is a bare TOML key: go, node, python, rust, maven, gradle or make.
	Name string
	// Run is a command for `sh -c`, in which {report} stands for a path that Sluice provides.
	Run string
	// Report is empty if only the exit code counts.
	Report testreport.Format
	// ReportFiles are globs of the reports, for runners that write them into the project.
	ReportFiles []string
	// Paths are globs of the test files and their fixtures.
	Paths []string
	// Setup installs dependencies in a checkout that has only tracked files. It may be empty.
	Setup string
}

// candidate is a stack with the evidence for it.
type candidate struct {
	Stack
	sources int
	// incidental is set if nothing shows that the stack has tests: its manifest may serve only
	// a formatter or the docs.
	incidental bool
}

// Detect returns the stacks at the root of a project, the one with the most source files first.
// files are the tracked files, slash-separated and relative to the project; others are not read.
// onPath reports whether a program is installed.
func Detect(project fs.FS, files []string, onPath func(program string) bool) []Stack {
	t := newTree(project, files)
	var found []candidate
	for _, c := range []*candidate{golang(t), rust(t), maven(t), gradle(t), python(t, onPath), node(t, onPath)} {
		if c != nil {
			found = append(found, *c)
		}
	}
	if len(found) == 0 {
		return withoutManifest(t, onPath)
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return b.sources - a.sources })
	var stacks []Stack
	for i, c := range found {
		if i == 0 || !c.incidental {
			stacks = append(stacks, c.Stack)
		}
	}
	return stacks
}

func withoutManifest(t *tree, onPath func(string) bool) []Stack {
	switch {
	case slices.ContainsFunc(t.own, isPytestFile):
		return []Stack{pytest(t, onPath)}
	case slices.ContainsFunc(t.own, func(file string) bool { return usesNodeTest(t, file) }):
		return []Stack{nodeSuite(t, packageJSON{}, onPath)}
	}
	return makefile(t)
}
