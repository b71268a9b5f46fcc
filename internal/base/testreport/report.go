// Package testreport reads what test runners print into one list of test cases. It has the
// reader of JUnit XML, which many runners write. A format of one runner is read by its stack.
package testreport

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
	// Whole marks an entry that stands for a whole file or package and not for a test in it:
	// one that did not build, or that exited without reporting any test.
	Whole bool `json:"whole,omitempty"`
}

// ID identifies the test across runs, commits and workspaces.
func (c Case) ID() string {
	if c.Group == "" {
		return c.Name
	}
	return c.Group + " > " + c.Name
}
