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

	// ownRun is the index of the run that it is from.
	ownRun testIndex
}

// testIndex holds a run's tests by label. Only namesakes in different files share one.
type testIndex map[string]Tests

// inFile returns the test with a label in a file.
func (index testIndex) inFile(label, file string) (Test, bool) {
	for _, test := range index[label] {
		if test.File == file {
			return test, true
		}
	}
	return Test{}, false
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

	index testIndex
}

func newRun(result job.Result, tests Tests) Run {
	run := Run{Result: result, Tests: tests, index: make(testIndex, len(tests))}
	for i := range tests {
		tests[i].ownRun = run.index
		run.index[tests[i].Label] = append(run.index[tests[i].Label], tests[i])
	}
	return run
}

// find returns this run's entry for a test, which may be from another run. Its outcome is Absent if there is none.
func (r Run) find(test Test) Test {
	if same, found := r.index.inFile(test.Label, test.File); found {
		return same
	}
	// It may have moved to another file, unless what is in that file is a namesake that both runs have.
	for _, other := range r.index[test.Label] {
		if _, inBoth := test.ownRun.inFile(other.Label, other.File); !inBoth {
			return other
		}
	}
	return Test{}
}

// Passed reports whether a test, which may be from another run, passed in this one.
func (r Run) Passed(test Test) bool { return r.find(test).Outcome == testreport.Passed }

// Failed reports whether a test failed in this run.
func (r Run) Failed(test Test) bool { return r.find(test).Outcome == testreport.Failed }

// Lacks reports whether a test is missing from this run. A skipped test is not.
func (r Run) Lacks(test Test) bool { return r.find(test).Outcome == testreport.Absent }

// FailsWorseThan reports whether a test fails in this run and did not in an earlier one. Where the report cannot
// tell namesakes apart, that is whether more of them fail.
func (r Run) FailsWorseThan(earlier Run, test Test) bool {
	now := r.find(test)
	before := earlier.find(now)
	if before.Outcome == testreport.Absent {
		before = earlier.underOtherName(now)
	}
	return now.Counts().Failed > before.Counts().Failed
}

// PassesFewerThan is its counterpart for a test that passed in an earlier run.
func (r Run) PassesFewerThan(earlier Run, test Test) bool {
	return r.find(test).Counts().Passed < earlier.find(test).Counts().Passed
}

// Green reports whether the command ran to its end and exited 0, with no failed test.
func (r Run) Green() bool { return r.exitedWell() && !slices.ContainsFunc(r.Tests, r.Failed) }

// FailedUnexplained reports whether the command failed in a way that no failed test shows, such as
// a crash or a coverage threshold.
func (r Run) FailedUnexplained() bool {
	return !r.exitedWell() && !slices.ContainsFunc(r.Tests, r.Failed)
}

// wasKilled reports whether the command ended by SIGKILL or SIGTERM, or by the timeout program.
func (r Run) wasKilled() bool {
	const byTimeoutProgram, byKill, byTerm = 124, 128 + 9, 128 + 15
	return r.Result.Exit < 0 || slices.Contains([]int{byTimeoutProgram, byKill, byTerm}, r.Result.Exit)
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
