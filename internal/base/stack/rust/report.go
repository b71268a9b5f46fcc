package rust

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sluice/internal/base/finding"
	"sluice/internal/base/testreport"
)

// BuildCase names the whole case for a failed build. It is not named after a crate, because which
// one fails first depends on scheduling.
const BuildCase = "cargo build"

type cargoPatterns struct {
	target, announce, test, summary, docLine *regexp.Regexp
}

// The patterns for a target and a test match in mid-line too: a binary that exits, or a child
// process that writes past the capture, leaves a line unfinished.
var cargoLine = sync.OnceValue(func() cargoPatterns {
	return cargoPatterns{
		target: regexp.MustCompile(`   (?:Running (unittests )?(.+?) ` +
			`\((?:.*[/\\])?([^/\\]+)-[0-9a-f]{16}(?:\.\w+)?\)|Doc-tests (\S+))$`),
		announce: regexp.MustCompile(`^running (\d+) tests?$`),
		test: regexp.MustCompile(`test (\S+|.+ - .*\(line \d+\))` +
			`( - should panic| - compile fail| - compile)? \.\.\. ?(.*)$`),
		summary: regexp.MustCompile(`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured`),
		docLine: regexp.MustCompile(`(?: -)? \(line \d+\)`),
	}
})

type cargoReader struct {
	out    *testreport.Collector
	target *cargoTarget       // nil while cargo builds
	run    *cargoRun          // nil outside "running N tests" … "test result:"
	errors testreport.Excerpt // from the build's first error on
}

// cargoTarget is a test binary, or a crate's doc-tests, which may take several runs.
type cargoTarget struct {
	name                    string
	output                  testreport.Excerpt
	ran, failed, testFailed bool
}

type cargoRun struct {
	announced int
	tests     []*cargoTest
	byName    map[string]*cargoTest
	// Captured output follows the results and may look like anything, so it ends only at a list
	// of names followed by a summary whose numbers add up.
	captured bool
	block    *cargoTest
	heading  string // "failures:" or "successes:", while only names have followed it
	listed   []string
}

type cargoTest struct {
	name, mode string
	outcome    testreport.Outcome
	output     testreport.Excerpt
}

func readCargo(r io.Reader, out *testreport.Collector) error {
	c := cargoReader{out: out}
	if err := testreport.EachLine(r, func(line []byte) { c.line(string(line)) }); err != nil {
		return err
	}
	if detail := c.errors.String(); detail != "" && c.target == nil {
		out.Add(testreport.Case{
			Name: BuildCase, Outcome: testreport.Failed, Detail: detail, Whole: true, Cause: testreport.NotBuilt,
		})
	}
	c.endTarget()
	return nil
}

func (c *cargoReader) line(line string) {
	line = finding.Plain(strings.ReplaceAll(line, "\x1b(B", ""))
	switch {
	case c.run != nil && c.run.endsAt(line):
		c.endRun(true)
		return
	case c.run != nil && c.run.captured:
		c.run.capture(line)
		return
	}
	if name, start := cargoTargetName(line); name != "" {
		if c.run != nil {
			c.run.result(line[:start])
		}
		c.endTarget()
		c.target = &cargoTarget{name: name}
		return
	}
	if c.run == nil {
		if match := cargoLine().announce.FindStringSubmatch(line); match != nil {
			c.target = cmp.Or(c.target, &cargoTarget{})
			c.target.ran = true
			c.run = &cargoRun{announced: number(match[1]), byName: map[string]*cargoTest{}}
			return
		}
	}
	switch {
	case c.target == nil:
		if !c.errors.IsEmpty() || strings.HasPrefix(line, "error:") || strings.HasPrefix(line, "error[") {
			c.errors.Add(line + "\n")
		}
	case c.run == nil || !c.run.result(line):
		c.target.output.Add(line + "\n")
		saysFailed := strings.Contains(line, "error: test failed") || strings.Contains(line, "error: doctest failed")
		if c.run == nil && saysFailed {
			c.target.failed = true
		}
	}
}

// cargoTargetName returns the target that line announces, if any, and where in line it does so.
// Cargo does not say which package an integration test belongs to, so namesakes in a workspace merge.
func cargoTargetName(line string) (name string, start int) {
	if !strings.Contains(line, "   Running ") && !strings.Contains(line, "   Doc-tests ") {
		return "", 0
	}
	match := cargoLine().target.FindStringSubmatch(line)
	if match == nil {
		return "", 0
	}
	name = strings.ReplaceAll(match[2], `\`, "/")
	switch {
	case match[4] != "":
		name = match[4] + " (doc)"
	case match[1] != "":
		name = match[3] + " (" + name + ")"
	}
	return name, len(line) - len(match[0])
}

func (c *cargoReader) endRun(complete bool) {
	for _, test := range c.run.tests {
		result := testreport.Case{
			Group: c.target.name, Name: test.name, Outcome: test.outcome, Detail: test.output.String(),
		}
		if file, _, isDoc := strings.Cut(test.name, " - "); isDoc {
			result.File, result.Name = file, cargoLine().docLine.ReplaceAllString(test.name, "")
		}
		if test.mode != " - should panic" {
			result.Name += test.mode // a doc-test that only compiles is not the one that ran
		}
		if test.outcome == testreport.Absent {
			// Noise hid the result. A complete run has listed its failures.
			result.Outcome = testreport.Passed
			if !complete {
				result.Outcome, result.Detail = testreport.Failed, "The test did not finish."
				result.Cause = testreport.Crash
			}
		}
		if returnedError().MatchString(result.Detail) && !panicked().MatchString(result.Detail) {
			result.Cause = testreport.Crash
		}
		c.target.testFailed = c.target.testFailed || result.Outcome == testreport.Failed
		c.out.Add(result)
	}
	c.run = nil
}

func (c *cargoReader) endTarget() {
	if c.target == nil {
		return
	}
	whole := testreport.Case{
		Name: cmp.Or(c.target.name, "cargo test"), Whole: true,
		Outcome: testreport.Failed, Detail: c.target.output.String(),
	}
	switch {
	case c.run != nil:
		c.endRun(false)
		whole.Detail = "The test binary ended without a result.\n" + whole.Detail
	case c.target.failed && !c.target.testFailed:
	case !c.target.ran:
		whole.Outcome = testreport.Passed // harness = false: all there is to know is that cargo did not complain
	default:
		return
	}
	c.out.Add(whole)
}

// result reads a line from the part of a run that reports results, and says whether it was one.
func (r *cargoRun) result(line string) bool {
	if line == "failures:" || line == "successes:" {
		r.captured, r.heading = true, line
		return true
	}
	if strings.Contains(line, " ...") {
		if match := cargoLine().test.FindStringSubmatch(line); match != nil {
			outcome := cargoOutcome(match[3])
			if outcome == testreport.Absent && match[0] != line {
				return false
			}
			test := r.test(match[1])
			test.mode, test.outcome = match[2], max(test.outcome, outcome)
			return outcome != testreport.Absent
		}
	}
	last := len(r.tests) - 1
	if last >= 0 && r.tests[last].outcome == testreport.Absent && (line == "ok" || line == "FAILED") {
		r.tests[last].outcome = cargoOutcome(line)
		return true
	}
	return false
}

func (r *cargoRun) capture(line string) {
	if header, ok := strings.CutPrefix(line, "---- "); ok {
		if test := r.byName[strings.TrimSuffix(header, " stdout ----")]; test != nil {
			r.block, r.heading = test, ""
			return
		}
	}
	switch {
	case line == "failures:" || line == "successes:":
		r.heading, r.listed = line, nil
	case r.heading != "" && line == "":
	case r.heading != "" && strings.HasPrefix(line, "    ") && len(r.listed) < r.announced:
		r.listed = append(r.listed, strings.TrimSpace(line))
	default:
		r.heading = ""
		if r.block != nil {
			r.block.output.Add(line + "\n")
		}
	}
}

// endsAt reports whether line is this run's summary, and if so applies the list of failures.
func (r *cargoRun) endsAt(line string) bool {
	if !strings.HasPrefix(line, "test result: ") || r.captured && r.heading == "" {
		return false
	}
	match := cargoLine().summary.FindStringSubmatch(line)
	if match == nil || number(match[1])+number(match[2])+number(match[3])+number(match[4]) != r.announced {
		return false
	}
	if r.heading == "failures:" {
		for _, name := range r.listed {
			r.test(name).outcome = testreport.Failed
		}
	}
	return true
}

func (r *cargoRun) test(name string) *cargoTest {
	if r.byName[name] == nil {
		r.byName[name] = &cargoTest{name: name}
		r.tests = append(r.tests, r.byName[name])
	}
	return r.byName[name]
}

func cargoOutcome(text string) testreport.Outcome {
	switch word, _, _ := strings.Cut(text, " "); strings.TrimSuffix(word, ",") {
	case "ok":
		return testreport.Passed
	case "ignored":
		return testreport.Skipped
	case "FAILED":
		return testreport.Failed
	}
	return testreport.Absent
}

// number converts digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
