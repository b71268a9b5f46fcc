package node

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	// thrown is what may stand before an error: indentation, the # of TAP, or Node's wrapper around a test's error.
	thrown = `^(?:# )? *(?:cause: |Uncaught )?`
	// assertError is thrown by node:assert, chai, should.js, Vitest and Sinon.
	assertError = thrown + `Assert(?:ion)?Error\b`
	// jestAssert is how Jest rewords an error of node:assert.
	jestAssert = `^ *assert(?:\.\w+)?\((?:received|function).*\)$`
	matcher    = thrown + `(?:\w*Error: )?expect(?:\(.*\)\.|\.(?:assertions|hasAssertions)\()`
	tapFailure = `^ *failureType: '(?:testCodeFailure|uncaughtException|unhandledRejection|hookFailed)'$`
	// tapeFailure takes in the error that tape makes only for its stack trace.
	tapeFailure = `^ +operator: \w+$(?:\n {4}.*)*`

	// unwanted is how an assertion passes on an error that nobody expected.
	unwanted = `Got unwanted (?:exception|rejection)|ifError got unwanted|to not throw an error but` +
		`|expect\(received\)\.not\.toThrow|promise rejected .*instead of resolv|Matcher error: `
	script = `((?:file://)?(?:[A-Za-z]:)?[^\s():][^():]*|node:[^\s():]+):\d+:\d+`
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Crash, Start: assertError + `|` + jestAssert, If: unwanted},
		{Cause: testreport.Crash, Start: matcher + `|` + tapFailure, If: unwanted},
		{Cause: testreport.Assertion, Start: assertError + `|` + jestAssert, Traced: true, Shared: true},
		{Cause: testreport.Assertion, Start: matcher, Traced: true},
		{Cause: testreport.Assertion, Start: tapFailure, If: `^ *name: 'AssertionError'$`, Traced: true, Shared: true},
		{Cause: testreport.Assertion, Start: thrown + `Error: Snapshot .* mismatched`},
		{Cause: testreport.Assertion, Start: thrown + `TestingLibraryElementError: `, Traced: true},
		{Cause: testreport.Assertion, Start: thrown + `Error: expected .*, got `, If: `node_modules/supertest/`},

		{Cause: testreport.Crash, Start: tapeFailure, If: `\A +operator: (?:error|doesNotThrow)$`},
		{Cause: testreport.Crash, Start: tapeFailure, If: `^ +(?:\w+Error: |Error: \w+Error: )`},
		{Cause: testreport.Assertion, Start: tapeFailure, Traced: true},

		// AVA's.
		{Cause: testreport.Assertion, Start: `^  (?:Difference \(- actual, \+ expected\)|Value is not \S+):$`},
		{Cause: testreport.Assertion, Start: `^  Value (?:must|is the same|is deeply).*:$`},
		{Cause: testreport.Assertion, Start: `^  (?:Function did not throw.*|(?:Returned p|P)romise resolved with):$`},
		{Cause: testreport.Assertion, Start: "^  (?:Did not match snapshot|Test failed via `t.fail\\(\\)`)"},
		{Cause: testreport.Crash, Start: `^  (?:Function threw|(?:Returned p|P)romise rejected with):$`, Traced: true},

		{Cause: testreport.Stopped, Start: `test did not finish before its parent|Timed out while running tests`},
		{Cause: testreport.Crash, Start: thrown + `SyntaxError: .*JSON`, Traced: true},
		{Cause: testreport.NotBuilt, Start: thrown + `SyntaxError(?: \[\w+\])?: `, Traced: true},
		{Cause: testreport.NotBuilt, Start: thrown + `(?:Error.*: )?Cannot find (?:module|package) '`},
		{Cause: testreport.NotBuilt, Start: `^ *● Test suite failed to run$|\berror TS\d+: |^[✘X] \[ERROR\] `},
		{Cause: testreport.NotBuilt, Start: thrown + `Error: (?:Failed to (?:parse|load|resolve)|Transform failed) `},
		{Cause: testreport.Crash, Start: thrown + `\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)`, Traced: true},
		{Cause: testreport.Crash, Start: tapFailure + `|^ *(?:Error: )?thrown: `, Traced: true},
	},
	Frames: []string{`^#? +(?:at:? |[❯›] )?.*\(` + script + `\)(?: \{)?,?$`, `^#? +(?:\S+ )*?(\S+):\d+:\d+(?: \{)?$`},
	Missing: []string{
		thrown + `(?:ReferenceError: |TypeError: .* is not a (?:function|constructor))`,
		`^ *error: .* is not (?:defined|a function|a constructor)`,
	},
}
