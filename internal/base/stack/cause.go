package stack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// CauseOf tells how a test failed. output is the end of the command's output.
// For a suite that has only an exit code, test is the zero Case, and one failed assertion outweighs any crashes.
func CauseOf(files Files, test testreport.Case, output string, exit int) testreport.Cause {
	text, cause := test.Detail, test.Cause
	if isSuite(test) {
		text = finding.Plain(output)
	}
	if cause == testreport.Unknown {
		cause = weightiest(failuresOf(test, output))
	}
	if cause == testreport.Assertion || cause != testreport.NotBuilt && sourcesShowAssertion(files, text) {
		return testreport.Assertion
	}
	if isSuite(test) || test.Whole {
		return cmp.Or(cause, causeOfExit(exit))
	}
	return cause
}

// CrashedIn reports whether a crash happened in or below one of some source files, by its stack trace.
// It is true if there is no trace at all, and false if the crash is for want of a name or a signature.
func CrashedIn(test testreport.Case, output string, sources []string) bool {
	isSource := func(file string) bool {
		return slices.ContainsFunc(sources, func(source string) bool { return names(file, source) })
	}
	failures := failuresOf(test, output)
	isMissing := func(f kit.Failure) bool { return f.Missing || f.Cause == testreport.NotBuilt }
	if test.Cause == testreport.NotBuilt || !isSuite(test) && slices.ContainsFunc(failures, isMissing) {
		return false
	}
	recorded := kit.Failure{Cause: testreport.Crash}
	for line := range strings.Lines(test.Trace) {
		if file, isOwn := kit.OwnFile(strings.TrimSpace(line)); isOwn {
			recorded.Trace = append(recorded.Trace, file)
		}
	}
	placed := false
	for _, f := range append(failures, recorded) {
		if f.Cause == testreport.Crash && !f.Missing && slices.ContainsFunc(f.Trace, isSource) {
			return true
		}
		placed = placed || isMissing(f) || len(f.Trace) > 0
	}
	return !placed
}

// names reports whether a stack frame means a file.
// A frame may leave out the folders before it, as in Java, or have only its class, as in Mono.
func names(frame, file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return frame == file || frame == stem || strings.HasSuffix(file, "/"+frame)
}

func isSuite(test testreport.Case) bool { return test.Name == "" && test.Detail == "" }

// failuresOf returns what a test said of its failure.
func failuresOf(test testreport.Case, output string) []kit.Failure {
	if isSuite(test) {
		return failuresIn(finding.Plain(output))
	}
	failures := failuresIn(test.Detail)
	if len(failures) > 0 || !test.Whole {
		return failures
	}
	// Why a whole file failed may be only in the output, among the failures of other files.
	return slices.DeleteFunc(failuresIn(finding.Plain(output)), func(f kit.Failure) bool {
		return f.Cause == testreport.Assertion && !slices.Contains(f.Trace, test.File)
	})
}

// failuresIn asks every stack, since neither a report nor an output says whose it is.
func failuresIn(text string) []kit.Failure {
	var failures []kit.Failure
	for _, s := range all {
		failures = append(failures, s.Failures.In(text)...)
	}
	if (testreport.Case{Outcome: testreport.Failed, Detail: text}).WasStopped() {
		failures = append(failures, kit.Failure{Cause: testreport.Stopped})
	}
	return failures
}

// weightiest puts a crash last, since failed builds and timeouts are often printed as exceptions.
func weightiest(failures []kit.Failure) testreport.Cause {
	for _, cause := range []testreport.Cause{
		testreport.Assertion, testreport.NotBuilt, testreport.Stopped, testreport.Crash,
	} {
		if slices.ContainsFunc(failures, func(f kit.Failure) bool { return f.Cause == cause }) {
			return cause
		}
	}
	return testreport.Unknown
}

// explain is the [testreport.Explainer] of every format.
func explain(text string) (cause testreport.Cause, trace string) {
	failures := failuresIn(text)
	var files []string
	for _, f := range failures {
		if f.Cause == testreport.Crash && !f.Missing {
			files = append(files, f.Trace...)
		}
	}
	slices.Sort(files)
	return weightiest(failures), strings.Join(slices.Compact(files), "\n")
}

func sourcesShowAssertion(files Files, text string) bool {
	return files != nil && slices.ContainsFunc(all, func(s *kit.Stack) bool {
		return s.Failures.Asserted != nil && s.Failures.Asserted(files, text)
	})
}

// causeOfExit reads the codes of shells and of timeout(1). A signal adds its number to 128.
func causeOfExit(exit int) testreport.Cause {
	switch exit {
	case 126, 127:
		return testreport.NotBuilt
	case 124, 128 + 9, 128 + 15:
		return testreport.Stopped
	case 128 + 4, 128 + 5, 128 + 6, 128 + 7, 128 + 8, 128 + 10, 128 + 11:
		return testreport.Crash
	}
	return testreport.Unknown
}
