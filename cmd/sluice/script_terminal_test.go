package main

import (
	"errors"
	"os/exec"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
)

// escapes holds a CSI, an OSC, a C1 control, a carriage return and a bidirectional override, each of which
// would hide in a scenario's text. Its ends are there to be searched for.
const escapes = "lead\x1b[31m\x1b]0;x\a\u009b2J\u202e\x7f\rtail"

// cmdEscapes puts the escapes into a variable, and into the files named in place of each ESCAPES.
func cmdEscapes(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg, "escapes [FILE...]")
	ts.Setenv("ESCAPES", escapes)
	inLine := strings.ReplaceAll(escapes, "\r", "") // in a file, a carriage return would end the line
	for _, name := range args {
		writeScriptFile(ts, name, strings.ReplaceAll(ts.ReadFile(name), "ESCAPES", inLine))
	}
}

// cmdPlain runs a program, and asserts that what it prints shows the text around the escapes, but nothing that a
// terminal would act on. The exit code is free.
func cmdPlain(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 0, "plain PROGRAM ARG...")
	err := ts.Exec(args[0], args[1:]...)
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		ts.Check(err)
	}
	printed := ts.ReadFile("stdout") + ts.ReadFile("stderr")
	acts := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if strings.ContainsFunc(printed, acts) || !utf8.ValidString(printed) {
		ts.Fatalf("it printed an escape: %q", printed)
	}
	if !strings.Contains(printed, "lead") {
		ts.Fatalf("it printed none of the text with escapes")
	}
}
