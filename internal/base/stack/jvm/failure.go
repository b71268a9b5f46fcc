package jvm

import (
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	// thrown leaves out "Caused by", since only the outermost exception failed the test.
	thrown = `^(?:Exception in thread ".*" | *=> | *)`
	// assertError is thrown by the assert statement, and by JUnit 4, kotlin.test, AssertJ and Hamcrest.
	assertError = thrown + `java\.lang\.AssertionError\b`
	testError   = thrown + `(?:org\.opentest4j\.(?:AssertionFailed|MultipleFailures)Error` +
		`|junit\.framework\.AssertionFailedError|[\w.]+\.\w*ComparisonFailure\w*|org\.assertj\.[\w.]+Error` +
		`|org\.mockito\.exceptions\.verification\.[\w.]+)\b`
	library = `(?:junit|kotlin\.test|io\.(?:kotest|mockk)|com\.google\.common\.truth` +
		`|org\.(?:junit|opentest4j|assertj|hamcrest|mockito|testng|springframework\.test))\.`
	// unwanted is how an assertion passes on an exception that nobody expected.
	unwanted = `[Uu]nexpected exception|Expecting code not to raise|Expected an exception of .* but was ` +
		`|^\t(?:\w+\.)+\w+Exception\b`
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Stopped, Start: testError + `: execution (?:timed out after|exceeded timeout of) `},
		{Cause: testreport.Crash, Start: assertError + `|` + testError, If: unwanted},
		{Cause: testreport.Assertion, Start: testError},
		{Cause: testreport.Assertion, Start: assertError + `.*\n\s+(?:at )?(?:\S*/)?` + library},
		{Cause: testreport.Assertion, Start: assertError, Shared: true},
		{Cause: testreport.Crash, Start: thrown + `(?:[a-z]\w*\.)+[A-Z][\w$]*(?::|$| at )`, Traced: true},
		{Cause: testreport.Crash, Start: thrown + `[A-Z][\w$]*(?:Exception|Error)(?::|$| at )`, Traced: true},
		{Cause: testreport.NotBuilt, Start: `COMPILATION ERROR|^e: \S+\.kts?\b|^> Compilation (?:failed|error)`},
		{Cause: testreport.NotBuilt, Start: `^\S+\.(?:java|kt):\d+(?::\d+)?: error: `},
		{Cause: testreport.NotBuilt, Start: `^\[ERROR\] \S+\.(?:java|kt): ?[\[(]\d`},
	},
	Frames: []string{
		`^\s+(?:at )?\S+\((\w+\.(?:java|kt|groovy|scala)):\d+\)$`,
		`^ +[\w.$]+ at (\w+\.(?:java|kt|groovy|scala)):\d+$`, // Gradle's summary
	},
	Foreign: []string{`[\s/](?:` + library + `|(?:javax?|jdk|sun|kotlinx?|org\.(?:gradle|apache\.maven))\.)\S+\(`},
	Missing: []string{`\bjava\.lang\.(?:NoSuch(?:Method|Field)|NoClassDefFound|ClassNotFound|AbstractMethod)`},
}
