// Package testreport reads what test runners print into one list of test cases. It has the
// reader of JUnit XML, which many runners write. A format of one runner is read by its stack.
package testreport

import (
	"regexp"
	"sync"
)

// Format names a kind of report. The empty format means that only the exit code counts.
type Format string

// Outcome is how a test ended. Among namesakes the highest value wins.
type Outcome int

// Outcomes. Absent is the zero value, so that a lookup of a test that did not run yields it.
const (
	Absent Outcome = iota
	Passed
	Skipped
	Failed
)

// Case is one test in one run.
type Case struct {
	// Group is the package, class, file or enclosing suites; it may be empty.
	Group   string  `json:"group,omitempty"`
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// File is the test's file where the report names it, relative to the project.
	File string `json:"file,omitempty"`
	// Detail is what a failed test said, shortened.
	Detail string `json:"detail,omitempty"`
	// Cause is how it failed, as far as the report shows. The sources may show more, so ask stack.CauseOf.
	Cause Cause `json:"cause,omitempty"`
	// Trace names the files in the stack trace of a crash, one a line, since Detail may have lost them.
	Trace string `json:"trace,omitempty"`
	// Whole marks an entry that stands for a whole file or package and not for a test in it:
	// one that did not build, or that exited without reporting any test.
	Whole bool `json:"whole,omitempty"`
	// Namesakes counts the tests that this entry stands for, if the report cannot tell several apart.
	Namesakes Namesakes `json:"namesakes,omitzero"`
}

// ID identifies the test across runs, commits and workspaces.
func (c Case) ID() string {
	if c.Group == "" {
		return c.Name
	}
	return c.Group + " > " + c.Name
}

// Namesakes counts tests with one name and file, by how they ended.
type Namesakes struct {
	Passed int `json:"passed,omitempty"`
	Failed int `json:"failed,omitempty"`
}

// Counts returns how many of the tests that the entry stands for passed and failed.
func (c Case) Counts() Namesakes {
	switch {
	case c.Namesakes != Namesakes{}:
		return c.Namesakes
	case c.Outcome == Passed:
		return Namesakes{Passed: 1}
	case c.Outcome == Failed:
		return Namesakes{Failed: 1}
	}
	return Namesakes{}
}

// timeoutWords is how Go, Node, Jest, Vitest, Mocha, pytest and JUnit say that they stopped a test.
var timeoutWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[Tt]est timed out (after|in) \d|Exceeded timeout of \d|Timeout of \d+ms exceeded` +
		`|Failed: Timeout \(?>|(TimeoutException|TestTimedOutException): .*timed out after \d|signal: killed`)
})

// WasStopped reports whether a test failed only as its runner ran out of patience, or was killed.
func (c Case) WasStopped() bool { return c.Outcome == Failed && timeoutWords().MatchString(c.Detail) }
