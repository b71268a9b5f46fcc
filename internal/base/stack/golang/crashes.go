package golang

import (
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// crashes follows the output of one package, to tell which of its tests failed by more than an assertion.
type crashes struct {
	// results are the tests whose failure has just been printed, with no other output since.
	results []string
	// crashed are the tests that panicked or raced, and stopped says that the package ran out of time.
	crashed map[string]bool
	stopped bool
	trace   []string
}

var dumpsStack = kit.Pattern(stackDump)

// longestTrace bounds the files that are kept of one package's stack traces.
const longestTrace = 100

func (c *crashes) read(test, line string) {
	switch {
	case line == "":
		return
	case strings.HasPrefix(strings.TrimSpace(line), "--- FAIL: "):
		c.results = append(c.results, test)
		return
	case strings.HasPrefix(line, "panic: test timed out after "), line == "signal: killed\n":
		c.stopped = true
	case strings.HasPrefix(line, "panic: "):
		c.blameResults()
	case strings.HasPrefix(line, "WARNING: DATA RACE"), strings.Contains(line, race),
		strings.Contains(line, "goroutine ") && dumpsStack().MatchString(line):
		c.blame(test)
	case c.crashed != nil && len(c.trace) < longestTrace:
		if file := kit.Captures(frameFile(), line); file != nil && !slices.Contains(c.trace, file[0]) {
			c.trace = append(c.trace, file[0])
		}
	}
	c.results = nil
}

// blameResults blames the test that panicked and its parents, which go prints from the innermost outward.
func (c *crashes) blameResults() {
	parent := ""
	for _, test := range slices.Backward(c.results) {
		if !strings.HasPrefix(test, parent) {
			return
		}
		c.blame(test)
		parent = test + "/"
	}
}

func (c *crashes) blame(test string) {
	if c.crashed == nil {
		c.crashed = map[string]bool{}
	}
	c.crashed[test] = true
}

// explain gives each failed test its cause. Those that never ended come with that of a crash.
func (c *crashes) explain(tests []testreport.Case) {
	var failed []*testreport.Case
	for i := range tests {
		if tests[i].Outcome == testreport.Failed {
			failed = append(failed, &tests[i])
		}
	}
	// Subtests come before their parents.
	slices.SortStableFunc(failed, func(a, b *testreport.Case) int { return len(b.Name) - len(a.Name) })
	inherited := map[string]testreport.Cause{}
	for _, test := range failed {
		switch {
		case inherited[test.Name] != testreport.Unknown:
			test.Cause = inherited[test.Name]
		case test.Cause == testreport.Crash && c.stopped:
			test.Cause = testreport.Stopped
		case test.Cause == testreport.Crash, c.crashed[test.Name]:
			test.Cause = testreport.Crash
		default:
			test.Cause = testreport.Assertion
		}
		if test.Cause == testreport.Crash {
			test.Trace = strings.Join(c.trace, "\n")
		}
		for i, letter := range test.Name {
			if letter == '/' && inherited[test.Name[:i]] != testreport.Assertion {
				inherited[test.Name[:i]] = test.Cause
			}
		}
	}
}
