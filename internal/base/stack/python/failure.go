package python

import (
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

var failures = kit.Failures{
	Forms: []kit.Form{
		// pytest spells out only the assert statements of tests, so its summary needs no trace.
		{Cause: testreport.Assertion, Start: `^FAILED \S+::.* - (?:assert |Failed: DID NOT RAISE)`},
		{Cause: testreport.Assertion, Start: `^Failed example:\n(?: .*\n)+Expected(?::| nothing)$`},
		{Cause: testreport.Crash, Start: `^Failed example:\n(?: .*\n)+Exception raised:$`},
		{Cause: testreport.NotBuilt, Start: `^collection failure$|^_+ ERROR collecting |Failed to import test module`},
		{Cause: testreport.Crash, Start: `^Fatal Python error: `},
	},
	Read: readTracebacks,
	Missing: []string{
		`^(?:ImportError|ModuleNotFoundError|NameError)\b`,
		`^AttributeError: .*(?:has no attribute|does not have the attribute)`,
		`^TypeError: .*(?:unexpected keyword argument|required (?:positional|keyword-only) argument)`,
		`^TypeError: .*\(\) takes (?:no arguments|.* given)`,
	},
	BadValue: []string{`'(?:NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object has no attribute`},
}

var (
	// nativeFrame is followed by indented source, and after the last one by the exception.
	nativeFrame = kit.Pattern(`^  File "(.+)", line \d+`)
	// pytestFrame ends in the exception's name if it is the innermost of a long traceback.
	pytestFrame = kit.Pattern(`^(\S.*\.(?:py|rst|txt|md)|<.+>):\d+:(?: in \S+| ([A-Za-z_]\w*)| )?$`)
	pytestError = kit.Pattern(`^E {3,}(\S.*)`)
	heading     = kit.Pattern(`^(?:___|===|---)`)
	chained     = kit.Pattern(`^(?:During handling of the above exception|The above exception was the direct cause)`)
	exception   = kit.Pattern(`^(?:[\w<>]+\.)*(\w+)(?::|$)`)
)

// tracebacks reads those of Python and of pytest. It takes an exception's name only from where a traceback
// puts it, so never from the source that it quotes.
type tracebacks struct {
	found []kit.Failure
	// trace and raised are those of the traceback that has not ended yet.
	trace  []string
	raised string
	native bool
}

func readTracebacks(text string) []kit.Failure {
	var t tracebacks
	for line := range strings.SplitSeq(text, "\n") {
		t.read(line)
	}
	t.end("")
	return t.found
}

func (t *tracebacks) read(line string) {
	if file := kit.Captures(nativeFrame(), line); file != nil {
		t.enter(file[0])
		t.native = true
		return
	}
	if frame := pytestFrame().FindStringSubmatch(line); frame != nil {
		t.enter(frame[1])
		if frame[2] != "" {
			t.end(frame[2])
		}
		return
	}
	switch raised := kit.Captures(pytestError(), line); {
	case raised != nil && t.raised == "":
		t.raised = raised[0]
	case chained().MatchString(line):
		// Only the last exception of a chain failed the test.
		t.end("")
		t.found = t.found[:max(len(t.found)-1, 0)]
	case heading().MatchString(line):
		t.end("")
	case t.native && exception().MatchString(line):
		t.raised = line
		t.end("")
	}
}

func (t *tracebacks) enter(named string) {
	if file, isOwn := kit.OwnFile(named); isOwn {
		t.trace = append(t.trace, file)
	}
}

// end closes a traceback. name is that of its exception, if pytest gave it.
func (t *tracebacks) end(name string) {
	failure := kit.Failure{Text: t.raised, Trace: t.trace}
	slices.Reverse(failure.Trace)
	*t = tracebacks{found: t.found}
	if named := kit.Captures(exception(), failure.Text); name == "" && named != nil {
		name = named[0]
	}
	switch {
	case strings.HasPrefix(failure.Text, "Failed: Timeout"):
		failure.Cause = testreport.Stopped
	case strings.HasPrefix(failure.Text, "assert "), name == "Failed", name == "DocTestFailure":
		failure.Cause = testreport.Assertion
	case name == "AssertionError":
		failure.Cause = kit.CauseOfAssert(failure.Trace)
	case name == "SyntaxError", name == "IndentationError", name == "TabError":
		failure.Cause = testreport.NotBuilt
	case name != "":
		failure.Cause = testreport.Crash
	default:
		return
	}
	t.found = append(t.found, failure)
}
