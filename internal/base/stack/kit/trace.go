package kit

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/testreport"
)

var (
	// The project's folder has been stripped, so a path that is still absolute lies outside it.
	foreignPath = Pattern(`^(?:/|<|[A-Za-z]:|node:)|(?:^|/)(?:node_modules|vendor|\w+-packages|lib/python[\d.]*)/`)

	testFolder = Pattern(`(?:^|/)(?:(?:unit_?)?tests?|specs?|__tests__|e2e|steps|step_definitions|[\w.]*Tests?)/`)
	testName   = Pattern(`^(?:tests?|conftest)[._-]|^Test[A-Z_]|[._-](?:(?:unit)?tests?|spec)\.` +
		`|[a-z\d](?:Tests?|TestCase|Spec|IT|Steps)(?:\.|$)`)
)

// OwnFile returns the file that a stack frame names, and whether it is one of the project's.
func OwnFile(named string) (file string, isOwn bool) {
	file = path.Clean(strings.TrimPrefix(strings.ReplaceAll(named, `\`, "/"), "file://"))
	for strings.HasPrefix(file, "../") { // as seen from a build folder
		file = file[len("../"):]
	}
	return file, !foreignPath().MatchString(file)
}

// HasTestName reports whether a file is named as tests usually are.
func HasTestName(file string) bool { return testName().MatchString(path.Base(file)) }

// IsAmongTests reports whether a file holds or serves tests, by its path.
func IsAmongTests(file string) bool { return HasTestName(file) || testFolder().MatchString(file) }

// CauseOfAssert tells by its stack trace whether a failed assert statement is a test's or the product's.
func CauseOfAssert(trace []string) testreport.Cause {
	switch {
	case len(trace) == 0:
		return testreport.Unknown
	case IsAmongTests(trace[0]):
		return testreport.Assertion
	case Under(trace[0], "src", "lib"), slices.ContainsFunc(trace, func(file string) bool { return file != trace[0] }):
		return testreport.Crash
	}
	// A lone script may be a test of any name.
	return testreport.Unknown
}

// SourceLine returns a line of a file, counted from 1, or "" if there is none.
func SourceLine(files FileReader, file string, number int) string {
	content, _ := files.ReadFile(file) // one that cannot be read shows nothing
	for line := range strings.Lines(string(content)) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
