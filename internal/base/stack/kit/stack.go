// Package kit is what a stack is described with: the form that each one fills in, and helpers to
// read a project.
package kit

import (
	"sluice/internal/base/sandbox"
	"sluice/internal/base/shell"
	"sluice/internal/base/testreport"
)

// Stack is all that Sluice knows of one test runner and the tools around it. Every field may be left out.
type Stack struct {
	// Name is a bare TOML key, and Title what people call it.
	Name, Title string
	// Sources are the extensions of its source files.
	Sources []string

	// Detect returns how a project runs its tests with this stack, and how sure that is.
	Detect func(p *Project, onPath OnPath) (Suite, Confidence)
	// Missed reports whether one of its source files holds tests of which none was run. In doubt it says no.
	Missed func(p *Project, file string, ran *Executed) bool

	// Report reads its own format, if it has one, and PrintsReport tells a command that prints that.
	Report       *testreport.Reader
	PrintsReport func(command string) bool
	// NoTestsExit is its exit code for finding no tests, if that is not 0.
	NoTestsExit int
	// NotInstalled is how its launchers say that what they were to run is not there.
	NotInstalled []string
	// Failures is how its runners and compilers say what went wrong.
	Failures Failures
	// Narrow rewrites one call of its runner so that it runs few tests beside the wanted ones.
	// It returns nil for a call that it does not understand.
	Narrow func(call []shell.Word, wanted Wanted) []shell.Word

	// TestScripts are the extensions of files that can be run as tests by their path, whatever their
	// name, and TestHelpers the words in the names of those that only serve tests.
	TestScripts, TestHelpers []string
	// Inline is set if tests may lie in the source files.
	Inline *InlineTests

	// Manifests declare or pin dependencies, and Vendored are globs of the folders that hold copies of those.
	Manifests Patterns
	Vendored  []string
	// Settings steer its tests or checks. Among fixtures they are mere data, but for the names in LoadedAnywhere.
	Settings       Patterns
	LoadedAnywhere []string
	// RootFiles mark the folder of a package, and PackageFile is the one that describes it.
	RootFiles   []string
	PackageFile *PackageFile
	// Scripts returns the project's own scripts that a command of these words has it run.
	Scripts func(project FileReader, words []string) []Script

	Folders Folders
	// Stores returns where its tools keep what they download, in the user's folders.
	Stores   func() []sandbox.Store
	Programs Programs

	// SharedBuilds returns the variables that move a folder of builds, if the user shares one between checkouts.
	SharedBuilds func() []string
	// Toolchain holds globs, which may start with ~ or a variable, of the files that change with its version
	// although its programs on PATH do not.
	Toolchain []string
	Startup   *StartupHook
}

// StartupHook is code that an interpreter runs first, and that points editable installs at the workspace.
type StartupHook struct {
	// Variable is the search path on which the interpreter finds File.
	Variable, File, Content string
	// Manifests are the names of the files by which a project shows that it needs the hook.
	Manifests []string
}

// OnPath reports whether a program is installed.
type OnPath func(program string) bool

// Confidence is how plainly a project shows a stack.
type Confidence int

// Confidences, from the lowest.
const (
	// Absent means that nothing shows it.
	Absent Confidence = iota
	// Guessed means that it has no manifest. It counts only if no stack has one.
	Guessed
	// Incidental means a manifest and no sign of tests: it may serve only a formatter or the docs.
	Incidental
	// Certain means that the project's tests run with it.
	Certain
)

// ConfidenceOf weighs the two signs of a stack.
func ConfidenceOf(hasManifest, hasTests bool) Confidence {
	switch {
	case hasManifest && hasTests:
		return Certain
	case hasManifest:
		return Incidental
	case hasTests:
		return Guessed
	}
	return Absent
}

// Suite is the settings for one test suite.
type Suite struct {
	// Name is that of its stack. The registry fills it in.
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

// InlineTests tells apart the code and the tests of one source file.
type InlineTests struct {
	// Split returns both parts, each in a form made for comparing with another version's.
	Split func(content []byte) (code, tests []byte)
	// Graft returns a file with the code of one version and the tests of another.
	Graft func(codeFrom, testsFrom []byte) []byte
}

// Patterns match files by globs of their names, in any folder, or of their paths.
type Patterns struct{ Names, Paths []string }

// PackageFile is a manifest in JSON or TOML that states a package's version and describes it.
type PackageFile struct {
	Name string
	// Descriptive are the keys in Table, or at the top, that only tell people about the package.
	Table       string
	Descriptive []string
}

// FileReader reads a project's files.
type FileReader interface {
	ReadFile(name string) ([]byte, error)
}

// Files is a project's files in one commit.
type Files interface {
	FileReader
	Exists(name string) bool
}

// Script is shell text in one of the project's files.
type Script struct {
	// ID tells it from the project's other scripts.
	ID, Text string
	// NamesSources says that it names files that it does not run, as a Makefile does.
	NamesSources bool
}

// Folders are the names of the folders that its tools make in a checkout.
type Folders struct {
	// Junk is what nobody means to commit.
	Junk []string
	// Installed hold the dependencies.
	Installed []string
	// Volatile are written to in the course of normal work, also among the dependencies.
	Volatile []string
	// Caches, at any depth, and Builds, beside a root file, may stay between jobs, since the tools check
	// them against the sources. Others, such as Python's bytecode or Maven's classes, can outlive a
	// checkout wrongly.
	Caches, Builds []string
}

// Programs are the names of its tools. Most serve to tell the commands in a plan from its prose.
type Programs struct {
	// Downloaders fill its stores. If none is installed, jobs get no view of those.
	Downloaders []string
	// Checkers judge code whatever their arguments, and Launchers do what their arguments say.
	Checkers, Launchers []string
	// NeedArguments are launchers whose bare name is never meant as a command.
	NeedArguments []string
	// TakePath need the path of the file to run, where others take a bare name as a filter.
	TakePath []string
}
