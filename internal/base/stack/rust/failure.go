package rust

import (
	"bytes"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/stack/rust/inline"
	"sluice/internal/base/testreport"
)

const panicStart = `^thread '.*' (?:\(\d+\) )?panicked at `

// A panic counts as a crash until the source at its place shows an assertion.
var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Assertion, Start: `^note: test did not panic as expected`},
		{Cause: testreport.Assertion, Start: `^Test executable succeeded, but it's marked .should_panic`},
		{Cause: testreport.Assertion, Start: panicStart + `.*/insta-.*\nsnapshot assertion `},
		{Cause: testreport.Crash, Start: panicStart},
		{Cause: testreport.Crash, Start: `^thread '.*' .*has overflowed its stack|\(signal: \d+, SIG(?:SEGV|ABRT|ILL)`},
		{Cause: testreport.NotBuilt, Start: `^error(?:\[E\d+\]: |: could not compile |: aborting due to )`},
	},
	Frames:   []string{panicStart + `(?:'.*', )?(.+\.rs):\d+:\d+:?$`, `^ +at (.+\.rs):\d+:\d+$`},
	Asserted: assertedInTest,
}

var (
	panicked = kit.Pattern(`(?m)` + panicStart + `(.+\.rs):(\d+):(\d+):\n(.*)`)
	// returnedError is what a test prints that passed an error on with ?, which is an unwrap by another name.
	returnedError = kit.Pattern(`(?m)^Error: `)

	anyMacro    = kit.Pattern(`^(?:\w+::)*\w+!`)
	checkMacro  = kit.Pattern(`^(?:\w+::)*(?:\w*assert\w*|panic|unreachable)!`)
	expectsFail = kit.Pattern(`^(?:unwrap|expect)_err\(`)
)

func assertedInTest(files kit.FileReader, text string) bool {
	isDocTest := strings.Contains(text, "Test executable failed")
	for _, match := range panicked().FindAllStringSubmatch(text, -1) {
		file, isOwn := kit.OwnFile(match[1])
		saysAssertion := strings.HasPrefix(match[4], "assertion ")
		var content []byte
		if isOwn {
			content, _ = files.ReadFile(file) // without it, the message has to do
		}
		at := offset(content, number(match[2]), number(match[3]))
		checks := checkMacro().Match(content[at:]) || expectsFail().Match(content[at:]) ||
			saysAssertion && (content == nil || anyMacro().Match(content[at:]))
		switch {
		case checks && isOwn && (kit.IsAmongTests(file) || isInlineTest(content, at)):
			return true
		// The place of a doc-test's panic is in the program made from it, so no assertion stands there.
		case isDocTest && saysAssertion && (content != nil && !checks || strings.Contains(file, "doctest_bundle")):
			return true
		}
	}
	return false
}

// offset returns where a line and a column of characters lie, or else the end.
func offset(content []byte, line, column int) int {
	for at, letter := range string(content) {
		switch {
		case line == 1 && column == 1:
			return at
		case letter == '\n':
			line--
		case line == 1:
			column--
		}
	}
	return len(content)
}

// isInlineTest puts a word at a place, and sees whether the file's code stays the same.
func isInlineTest(content []byte, at int) bool {
	before, _ := inline.Split(content)
	after, _ := inline.Split([]byte(string(content[:at]) + "marked_" + string(content[at:])))
	return bytes.Equal(before, after)
}
