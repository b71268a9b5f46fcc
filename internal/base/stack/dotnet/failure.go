package dotnet

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	thrown = `^ *(?:Unhandled [eE]xception[.:] )?`
	// nunitFailure takes in the message, which may name an exception.
	nunitFailure = `^(?:\d+\) (?:Test Failure|Failed) : .*\n)? *(?:Assert\.That\(.*\n *)?Expected: .*\n +But was: .*`
	// namedFailure is how xUnit and MSTest begin.
	namedFailure = `^ *\w*Assert\.\w+(?:\(\) Failure| failed\.)`
	// unwanted is how an assertion passes on an exception that nobody expected.
	unwanted = `But was: +<[\w.]+Exception|Exception type was not an exact match|Threw exception `
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Crash, Start: nunitFailure + `|` + namedFailure, If: unwanted},
		{Cause: testreport.Assertion, Start: nunitFailure + `|` + namedFailure},
		{Cause: testreport.Assertion, Start: `^\d+\) (?:Test Failure|Failed) : `, Traced: true},
		{Cause: testreport.Assertion, Start: `^ *Expected .*, but found `, Traced: true}, // Fluent Assertions
		{Cause: testreport.Assertion, Start: thrown + `(?:Xunit\.Sdk\.(?:Equal|True|False)Exception|` +
			`NUnit\.Framework\.AssertionException|[\w.]+\.(?:AssertFailed|ShouldAssert)Exception) ?:`},
		{Cause: testreport.Crash, Start: thrown + `(?:[A-Z]\w*\.)*\w*Exception ?: `, Traced: true},
		{Cause: testreport.Crash, Start: `Test host process crashed`},
		{Cause: testreport.NotBuilt, Start: `\berror (?:CS|FS|BC)\d+: `},
	},
	Frames: []string{
		`^ *at .* in (.+\.(?:cs|fs|vb)):(?:line )?\d+ *$`,
		// Without symbols, a frame has only its class.
		`^ *at (?:\w+\.)*(\w+)[^\s.]*\.[^\s.]+ \(.*\) \[0x\w+\] in <`,
	},
	Foreign: []string{`^ *at (?:System|Microsoft|NUnit|Xunit)\.`},
	Missing: []string{`System\.(?:Missing(?:Method|Field|Member)|TypeLoad)Exception`},
}
