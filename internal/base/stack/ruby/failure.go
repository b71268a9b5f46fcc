package ruby

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	// minitestFailure is also that of test-unit.
	minitestFailure = `^(?: +\d+\) )?Failure:(?:$| \S+\(\S+\))`
	rspecFailure    = `^ *(?:\d+\.\d+\) )?Failure/Error:`
	// rspecException is the line on which RSpec names any exception but its own.
	rspecException = `^ {5,6}[A-Z][\w:]*:$|^ *[A-Z][\w:]*(?:Error|Exception|::\w+):$`
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Crash, Start: minitestFailure, If: `exception expected, not$|^Exception raised:`},
		{Cause: testreport.Assertion, Start: minitestFailure, Traced: true},
		{Cause: testreport.Crash, Start: `^(?: +\d+\) )?Error:(?:$| \S+\(\S+\))`, Traced: true},

		{Cause: testreport.Crash, Start: rspecFailure, If: rspecException + `|^ *expected .*, got #<.*with backtrace:`},
		{Cause: testreport.Assertion, Start: rspecFailure, If: `\b[Ee]xpected\b`},
		{Cause: testreport.Crash, Start: rspecFailure},

		{Cause: testreport.NotBuilt, Start: `^An error occurred while loading |\.rb:\d+: syntax errors?\b`},
		{Cause: testreport.NotBuilt, Start: `^\S+\.rb:\d+:in .*\((?:Load|Syntax)Error\)$`},
		{Cause: testreport.Crash, Start: `^\S+\.rb:\d+:in .*\([A-Z][\w:]*\)$`},
	},
	Frames: []string{`^\s*(?:# |from )?(\S+\.rb):\d+(?::in |$)`, `\[(\S+\.rb):\d+\]:$`},
	Missing: []string{
		`undefined (?:local variable or )?method |uninitialized constant `,
		`wrong number of arguments|(?:unknown|missing) keywords?: `,
	},
	BadValue: []string{`undefined method \S+ for (?:nil|true|false)\b`},
}
