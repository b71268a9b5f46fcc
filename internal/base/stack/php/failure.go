package php

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const fatal = `^(?:PHP )?Fatal error: +`

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Crash, Start: `^Failed asserting that exception of type .* matches expected exception`},
		{Cause: testreport.Assertion, Start: `^ *(?:Failed asserting that |Expectation failed for method )`},
		// PHPUnit counts the assert() of any code among its failures.
		{Cause: testreport.Assertion, Start: `^There (?:was|were) \d+ failures?:$`, Traced: true, Shared: true},
		{Cause: testreport.Assertion, Start: `^assert\(.*\) in `, Traced: true, Shared: true},
		{Cause: testreport.Assertion, Start: fatal + `Uncaught AssertionError: `, Traced: true, Shared: true},

		{Cause: testreport.NotBuilt, Start: `^(?:PHP )?Parse ?[eE]rror: `},
		{Cause: testreport.Stopped, Start: fatal + `Maximum execution time|^Execution aborted after \d`},
		{Cause: testreport.Crash, Start: fatal + `|^There (?:was|were) \d+ errors?:$`},
		{Cause: testreport.Crash, Start: `^[\w\\]*(?:Error|Exception): `, Traced: true},
	},
	Frames: []string{`(?:^|^#\d+ | in )(\S+\.php)(?::\d+$|\(\d+\): | on line \d+$)`},
	Missing: []string{
		`Call to undefined (?:function|method) |(?:Class|Interface) \S+ not found|Undefined constant `,
		`Too few arguments to function |Unknown named parameter |Failed opening required `,
	},
}
