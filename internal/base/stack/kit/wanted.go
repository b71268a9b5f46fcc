package kit

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/shell"
	"sluice/internal/base/testreport"
)

// Wanted is the tests that a narrowed command must run.
type Wanted struct {
	Files Files
	// Tests is empty for a suite that has only an exit code. TestFiles, the changed ones, then stand for them.
	Tests     []testreport.Case
	TestFiles []string
	// Elsewhere says that the runner starts in another folder than the project's, so that paths are no use.
	Elsewhere bool
}

// Names returns what to call each test, or nil if one has no such name or they would make a long line.
func (w Wanted) Names(name func(testreport.Case) string) []string {
	const longest = 4 << 10
	var names []string
	for _, test := range w.Tests {
		if test.Whole || name(test) == "" {
			return nil
		}
		names = append(names, name(test))
	}
	if names = Distinct(names); len(strings.Join(names, " ")) > longest {
		return nil
	}
	return names
}

// ChangedTests returns the changed test files, or nil unless the runner can take each of them.
// A changed helper or fixture may serve any test.
func (w Wanted) ChangedTests(isTest func(file string) bool) []string {
	present := slices.DeleteFunc(slices.Clone(w.TestFiles), func(file string) bool { return !w.Files.Exists(file) })
	if w.Elsewhere || slices.ContainsFunc(present, func(file string) bool { return !isTest(file) }) {
		return nil
	}
	return Distinct(present)
}

// Distinct sorts texts and drops the repeats. It returns nil for none.
func Distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// AnyOf returns a regular expression, for Go and JavaScript alike, that matches any of some texts.
func AnyOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

// Covers reports whether the files, folders or globs that a command names take in a file. None takes in all.
func Covers(operands []shell.Word, file string) bool {
	return len(operands) == 0 || slices.ContainsFunc(operands, func(operand shell.Word) bool {
		named := path.Clean(operand.Value)
		matches, _ := doublestar.Match(named, file) // a broken glob matches nothing
		return operand.Value != "" && (matches || named == "." || strings.HasPrefix(file, named+"/"))
	})
}

// AsOperands returns paths as words that no runner takes for flags.
func AsOperands(paths []string) []shell.Word {
	var words []shell.Word
	for _, file := range paths {
		if strings.HasPrefix(file, "-") {
			file = "./" + file
		}
		words = append(words, shell.Words(file)...)
	}
	return words
}
