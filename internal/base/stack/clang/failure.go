package clang

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	source = `\S+\.(?:c|cc|cpp|cxx|h|hh|hpp)`
	place  = `^` + source + `(?::\d+|\(\d+\))`
	// assertMacro is in the words of glibc, and of the BSDs and musl.
	assertMacro  = `^.*: ` + source + `:\d+: .*: Assertion .* failed\.$|^Assertion failed: .*`
	catchFailure = place + `: FAILED:$`
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Assertion, Start: assertMacro, Traced: true, Shared: true},

		// GoogleTest's, as printed and in its report.
		{Cause: testreport.Crash, Start: place + `(?:: Failure)?\nExpected: .*\n +Actual: it throws`},
		{Cause: testreport.Crash, Start: `^(?:Unknown )?C\+\+ exception .*thrown in `},
		{Cause: testreport.Assertion, Start: place + `(?:: Failure$|\n(?:Expected|Value of|Failed|Actual function)\b)`},

		{Cause: testreport.Crash, Start: catchFailure, If: `^due to (?:unexpected exception|a fatal error condition)`},
		{Cause: testreport.Assertion, Start: catchFailure},

		// doctest's.
		{Cause: testreport.Crash, Start: `\) THREW exception: |test case (?:THREW exception|CRASHED): `},
		{Cause: testreport.Assertion, Start: place + `: (?:FATAL )?ERROR: .*(?:is NOT correct|did NOT throw at all)!$`},

		// Those of Unity, Check and cmocka.
		{Cause: testreport.Assertion, Start: place + `:(?:\w+:FAIL\b|F:)|^\[   LINE   \] --- .*: error: Failure!`},

		{Cause: testreport.NotBuilt, Start: place + `(?::\d+)?: (?:fatal )?error(?: C\d+)?: `},
		{Cause: testreport.NotBuilt, Start: `: undefined reference to |: error: (?:ld returned|linker command failed)`},
		{Cause: testreport.Stopped, Start: `\*\*\*Timeout `},
		{Cause: testreport.Crash, Start: `\*\*\*Exception: |^terminate called |ERROR: \w+Sanitizer`},
		{Cause: testreport.Crash, Start: `(?:^|\] |\d )(?:Segmentation fault|Bus error|Floating point exception)\b`},
		{Cause: testreport.Crash, Start: `(?:^|\] )Aborted(?: \(core dumped\))?$`},
	},
	Frames: []string{
		`: (` + source + `):\d+: .*: Assertion `,
		`^Assertion failed: .*(?:, file | \()(` + source + `)[,:] `,
		`^ +#\d+ 0x\w+ in .* (` + source + `):\d+`, // a sanitizer's
	},
}
