package stack

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/testreport"
)

// Unexecuted returns those of files that hold tests, by their name and content, of which none
// appears in cases. A skipped test appears, and so do the tests of a file that did not build.
// In doubt it leaves a file out.
//
// files are the tracked files, as for [Detect]. cases must come from the reports of every suite.
func Unexecuted(project fs.FS, files []string, cases []testreport.Case) []string {
	t := newTree(project, files)
	ran := index(t, cases)
	var missed []string
	for _, file := range t.own {
		if !ran.files[file] && isMissed(t, file, ran) {
			missed = append(missed, file)
		}
	}
	return missed
}

func isMissed(t *tree, file string, ran *executed) bool {
	switch path.Ext(file) {
	case ".go":
		return goMissed(t, file, ran)
	case ".rs":
		return rustMissed(t, file, ran)
	case ".py":
		return pythonMissed(t, file, ran)
	case ".java", ".kt":
		return jvmMissed(t, file, ran)
	}
	return scriptMissed(t, file, ran)
}

// executed indexes a run's cases by everything that can tie one to its source.
type executed struct {
	files        map[string]bool // those in which a test ran, or that failed to load
	wholes       map[string]bool
	groups       map[string]bool
	groupWords   map[string]bool
	groupsByWord map[string][]string // by each identifier in a test's name
	// titles is true for a title that appears in a case which names no tracked file.
	titles map[string]bool
}

func index(t *tree, cases []testreport.Case) *executed {
	ran := &executed{
		files: map[string]bool{}, wholes: map[string]bool{}, groups: map[string]bool{},
		groupWords: map[string]bool{}, groupsByWord: map[string][]string{}, titles: map[string]bool{},
	}
	for _, c := range cases {
		if path.Ext(c.File) != ".rs" { // a doc-test says nothing about the file's other tests
			ran.files[c.File] = true
		}
		ran.groups[c.Group] = true
		group := c.Group
		if c.Whole {
			ran.wholes[c.Name], group = true, c.Name
		}
		for _, word := range identifiers(group) {
			ran.groupWords[word] = true
		}
		for _, word := range identifiers(c.Name) {
			if groups := ran.groupsByWord[word]; len(groups) == 0 || groups[len(groups)-1] != c.Group {
				ran.groupsByWord[word] = append(groups, c.Group)
			}
		}
		// Some runners join the titles of suites and test with nothing but a space.
		for _, title := range append(strings.Split(c.Group, " > "), c.Name) {
			for more := true; more; _, title, more = strings.Cut(title, " ") {
				ran.titles[title] = ran.titles[title] || !t.tracked[c.File]
			}
		}
	}
	return ran
}

// noneOf reports whether there are names and no test has any of them.
func (e *executed) noneOf(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return e.groupsByWord[name] != nil })
}

func (e *executed) hasTitle(title string) bool {
	_, found := e.titles[strings.TrimSpace(title)]
	return found
}

// hasUnplacedTitle ignores namesakes that are known to be in another file.
func (e *executed) hasUnplacedTitle(title string) bool { return e.titles[strings.TrimSpace(title)] }

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var leadingComment = pattern(`(?ms)^[ \t]*(?:/\*.*?\*/|//[^\n]*)`)

// withoutComments removes the C-style comments that begin a line, which is how tests are disabled.
func withoutComments(source string) string { return leadingComment().ReplaceAllString(source, "") }
