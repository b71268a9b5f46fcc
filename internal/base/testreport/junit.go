package testreport

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// JUnit is the format that most runners can write.
const JUnit Format = "junit"

// JUnitReader reads it in each runner's dialect, since a report does not say who wrote it.
var JUnitReader = Reader{Format: JUnit, FileName: "report.xml", Read: readJUnit}

func readJUnit(r io.Reader, out *Collector) error {
	return scanXML(r, &junitReader{out: out})
}

type junitReader struct {
	out    *Collector
	depth  int
	suites []junitSuite
	// test is the open testcase, or an error that a suite reports outside any testcase.
	test                *junitCase
	inFailure, inOutput bool
	// failures counts the failed cases and the suites around them.
	failures int
}

type junitSuite struct {
	name, file     string
	failuresBefore int
}

type junitCase struct {
	class, name, file     string
	depth                 int
	failed, skipped, todo bool
	message               string
	detail                Excerpt
	// filed is the cause by the element and its type alone.
	filed Cause
	// said is the detail at length, or else what the test printed.
	said []byte
}

func (j *junitReader) open(element string, attributes map[string]string) error {
	j.depth++
	if j.depth == 1 && element != "testsuites" && element != "testsuite" {
		return fmt.Errorf("the root element is <%s>, not <testsuites> or <testsuite>", element)
	}
	switch element {
	case "testsuite":
		if max(len(attributes["name"]), len(attributes["file"])) > LongestSuiteName {
			return ErrLongSuiteName
		}
		j.suites = append(j.suites, junitSuite{attributes["name"], attributes["file"], j.failures})
	case "testcase":
		// Names that differ only in such bytes would be taken for one test.
		name := attributes["classname"] + " " + attributes["name"]
		if len(name) < fieldLimit && !utf8.ValidString(name) {
			return fmt.Errorf("the name %.80q is not UTF-8: have the runner write its report in UTF-8",
				strings.TrimSpace(name))
		}
		j.test = &junitCase{
			class: attributes["classname"], name: attributes["name"], file: attributes["file"], depth: j.depth,
			skipped: slices.Contains([]string{"notrun", "disabled", "skipped"}, attributes["status"]),
		}
	case "failure", "error": // not flakyFailure, which Surefire writes for a test that passed on a rerun
		if j.test == nil {
			j.test = &junitCase{depth: j.depth}
		}
		j.test.failed, j.inFailure = true, true
		j.test.message = cmp.Or(j.test.message, attributes["message"])
		j.test.filed = cmp.Or(j.test.filed, filedCause(element, attributes["type"]))
	case "system-out": // CTest says nothing else of a failure
		j.inOutput = j.test != nil && j.test.failed && j.test.detail.IsEmpty()
	case "skipped":
		if j.test != nil {
			j.test.skipped = true
			j.test.todo = attributes["type"] == "todo"
			j.test.message = cmp.Or(j.test.message, attributes["message"])
		}
	}
	return nil
}

func (j *junitReader) text(text string) {
	if j.inFailure && j.test != nil {
		j.test.detail.Add(text)
	}
	if (j.inFailure || j.inOutput) && j.test != nil && len(j.test.said) < fieldLimit {
		j.test.said = append(j.test.said, text...)
	}
}

func (j *junitReader) close(element string) {
	switch element {
	case "failure", "error":
		j.inFailure = false
	case "system-out":
		j.inOutput = false
	case "testsuite":
		last := len(j.suites) - 1
		if j.failures > j.suites[last].failuresBefore {
			j.failures++
		}
		j.suites = j.suites[:last]
	}
	if j.test != nil && j.test.depth == j.depth {
		c := j.identify(j.test)
		c.Outcome, c.Detail = j.test.outcome(), j.test.explanation()
		if c.Outcome == Failed {
			c.Cause, c.Trace = j.cause(j.test)
			j.failures++
		}
		j.out.Add(c)
		j.test = nil
	}
	j.depth--
}

// comment reads Node's closing totals. Node writes a test that has subtests as a suite and leaves
// out its own failure, of which the total is then the only trace.
func (j *junitReader) comment(text string) {
	total, found := strings.CutPrefix(strings.TrimSpace(text), "fail ")
	if n, err := strconv.Atoi(total); found && err == nil && j.depth == 1 && n > j.failures {
		j.out.Add(Case{
			Name: "a test with subtests", Outcome: Failed, Whole: true,
			Detail: "A test failed although its subtests passed. Node's report does not say which.",
		})
	}
}

// assertionType matches the types under which JUnit, Mockito, Vitest, RSpec, PHPUnit and Catch2 file an assertion.
var assertionType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Assertion|Expectation|ComparisonFailure|\.verification\.|^(?:REQUIRE|CHECK|FAIL)`)
})

func filedCause(element, kind string) Cause {
	switch {
	case element == "error":
		return Crash
	case assertionType().MatchString(kind):
		return Assertion
	}
	return Unknown
}

// cause trusts the text over the element, since pytest, Gradle and others file every exception as a failure.
func (j *junitReader) cause(t *junitCase) (cause Cause, trace string) {
	if t.filed != Crash && !j.out.explains() {
		return Unknown, ""
	}
	text := string(t.said)
	if headline, _, _ := strings.Cut(t.message, "\n"); !strings.Contains(text, headline) {
		text = t.message + "\n" + text
	}
	cause, trace = j.out.explain(text)
	if cause == Unknown || cause == Assertion && t.filed == Crash {
		cause = t.filed
	}
	return cause, trace
}

func (t *junitCase) outcome() Outcome {
	switch {
	case t.failed && !t.todo:
		return Failed
	case t.skipped:
		return Skipped
	}
	return Passed
}

func (t *junitCase) explanation() string {
	detail := t.detail.String()
	if headline, _, _ := strings.Cut(t.message, "\n"); strings.Contains(detail, headline) && detail != "" {
		return detail
	}
	var both Excerpt
	both.Add(t.message + "\n" + detail)
	return both.String()
}

// identify names a case. Every runner puts something else in classname.
func (j *junitReader) identify(t *junitCase) Case {
	c := Case{Group: t.class, Name: t.name, File: t.file}
	var names []string
	for _, suite := range j.suites {
		names = append(names, suite.name)
		c.File = cmp.Or(t.file, suite.file, c.File)
	}
	suites := strings.Join(names, " > ")

	switch {
	case t.class == "test": // Node, which escapes quotes twice
		c.Group = strings.ReplaceAll(suites, "&quot;", `"`)
		c.Name = strings.ReplaceAll(t.name, "&quot;", `"`)
		if len(j.suites) == 0 && j.isNodeFile(t) {
			c.File, c.Whole = c.Name, true
		}
	case t.class == "" && strings.HasPrefix(t.message, "collection "): // pytest
		c.Whole = true
	case t.name == "", t.failed && slices.Contains(classFailures, t.name):
		c.Group, c.Name, c.Whole = "", cmp.Or(t.class, suites, "test suite"), true
	case t.class == suites && scriptFile().MatchString(t.class): // Vitest
		c.File = t.class
		if t.name == t.class {
			c.Group, c.Whole = "", true
		}
	case t.failed && t.class == t.name && t.class == suites: // Surefire, for a class that could not run
		c.Group, c.Whole = "", true
	case t.class == t.name:
		// jest-junit. It names a suite after whichever test comes first, so that is no use either.
		c.Group = c.File
		c.Whole = strings.Contains(t.name, "Test execution failure:")
	case t.class == "":
		c.Group = suites
	}
	return c
}

// classFailures are the names under which JUnit and Gradle report a class that could not run.
var classFailures = []string{"initializationError", "classMethod", "executionError"}

var scriptFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.[cm]?[jt]sx?$`)
})

// likelyTestPath matches a relative path with no spaces, or a name by Node's convention.
var likelyTestPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^\s/]+/\S+$|^tests?[/\\]|^test[.-]` +
		`|^\S*[._-](test|spec)\.\w+$|^[^\s/]*/.*[._-](test|spec)\.\w+$`)
})

// isNodeFile tells the entry for a whole file from a test whose title ends in a file name.
func (j *junitReader) isNodeFile(t *junitCase) bool {
	return scriptFile().MatchString(t.name) &&
		(t.message == "test failed" || likelyTestPath().MatchString(t.name) ||
			slices.ContainsFunc(j.out.roots, func(root string) bool { return strings.HasPrefix(t.name, root) }))
}
