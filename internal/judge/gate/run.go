package gate

import (
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/testreport"
	"sluice/internal/run/job"
)

// Test is one test in one run.
type Test struct {
	testreport.Case
	// Label names it in reports, and apart from its namesakes in other suites.
	Label string
	// IsSuite marks the one test of a suite that has only an exit code. It stands for all the tests
	// in that suite, whichever they are.
	IsSuite bool
}

// Tests are some tests of one suite.
type Tests []Test

// Where returns the wanted tests.
func (ts Tests) Where(wanted func(Test) bool) Tests {
	var found Tests
	for _, test := range ts {
		if wanted(test) {
			found = append(found, test)
		}
	}
	return found
}

// AreUnnamed reports whether these are the one test of a suite that has only an exit code.
func (ts Tests) AreUnnamed() bool { return len(ts) == 1 && ts[0].IsSuite }

// Labels returns each test's label.
func (ts Tests) Labels() []string {
	labels := make([]string, len(ts))
	for i, test := range ts {
		labels[i] = test.Label
	}
	return labels
}

// String lists the first few.
func (ts Tests) String() string { return finding.Some(ts.Labels(), 25) }

// Run is what a suite did on one tree.
type Run struct {
	// Result is the command's. Tests, unlike its report, has the flaky tests as passed.
	Result job.Result
	Tests  Tests

	outcomes map[string]testreport.Outcome // by label
}

func newRun(result job.Result, tests Tests) Run {
	run := Run{Result: result, Tests: tests, outcomes: make(map[string]testreport.Outcome, len(tests))}
	for _, test := range tests {
		run.outcomes[test.Label] = test.Outcome
	}
	return run
}

// Passed reports whether a test, which may be from another run, passed in this one.
func (r Run) Passed(test Test) bool { return r.outcomes[test.Label] == testreport.Passed }

// Failed reports whether a test failed in this run.
func (r Run) Failed(test Test) bool { return r.outcomes[test.Label] == testreport.Failed }

// Lacks reports whether a test is missing from this run. A skipped test is not.
func (r Run) Lacks(test Test) bool { return r.outcomes[test.Label] == testreport.Absent }

// Green reports whether the command ran to its end and exited 0, with no failed test.
func (r Run) Green() bool { return r.exitedWell() && !slices.ContainsFunc(r.Tests, r.Failed) }

// FailedUnexplained reports whether the command failed in a way that no failed test shows, such as
// a crash or a coverage threshold.
func (r Run) FailedUnexplained() bool {
	return !r.exitedWell() && !slices.ContainsFunc(r.Tests, r.Failed)
}

func (r Run) exitedWell() bool { return r.Result.Class == "" && r.Result.Exit == 0 }

// Details returns what those of the tests said that failed in this run, or else the end of its output.
func (r Run) Details(tests Tests) string {
	const mostDetails = 4
	var parts []string
	for _, failed := range r.Tests.Where(r.Failed) {
		asked := slices.ContainsFunc(tests, func(test Test) bool { return test.Label == failed.Label })
		if (asked || failed.Whole) && failed.Detail != "" && len(parts) < mostDetails {
			parts = append(parts, failed.Label+":\n"+finding.Head(failed.Detail, 1500))
		}
	}
	if len(parts) == 0 || slices.ContainsFunc(tests, func(test Test) bool { return test.Whole }) {
		parts = append(parts, finding.Tail(r.Result.Text, 3000)) // some runners say only there why a file did not load
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
