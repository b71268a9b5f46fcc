package kit

import (
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/testreport"
)

// Executed indexes the tests of some runs by everything that can tie one to its source.
type Executed struct {
	files        map[string]bool
	wholes       map[string]bool
	groups       map[string]bool
	groupWords   map[string]bool
	groupsByWord map[string][]string
	// titles is true for a title that appears in a case which names no tracked file.
	titles map[string]bool
}

// NewExecuted indexes a project's test cases.
func NewExecuted(p *Project, cases []testreport.Case) *Executed {
	e := &Executed{
		files: map[string]bool{}, wholes: map[string]bool{}, groups: map[string]bool{},
		groupWords: map[string]bool{}, groupsByWord: map[string][]string{}, titles: map[string]bool{},
	}
	for _, c := range cases {
		e.add(c, p.Has(c.File))
	}
	return e
}

func (e *Executed) add(c testreport.Case, inTrackedFile bool) {
	e.files[c.File] = true
	e.groups[c.Group] = true
	group := c.Group
	if c.Whole {
		e.wholes[c.Name] = true
		group = c.Name
	}
	for _, word := range identifiers(group) {
		e.groupWords[word] = true
	}
	for _, word := range identifiers(c.Name) {
		groups := e.groupsByWord[word]
		if len(groups) == 0 || groups[len(groups)-1] != c.Group {
			e.groupsByWord[word] = append(groups, c.Group)
		}
	}
	// Some runners join the titles of suites and test with nothing but a space.
	for _, title := range append(strings.Split(c.Group, " > "), c.Name) {
		for more := true; more; _, title, more = strings.Cut(title, " ") {
			e.titles[title] = e.titles[title] || !inTrackedFile
		}
	}
}

// HasFile reports whether a test ran in a file, or the file failed to load.
func (e *Executed) HasFile(file string) bool { return e.files[file] }

// HasWhole reports whether an entry of this name stands for a whole file or package.
func (e *Executed) HasWhole(name string) bool { return e.wholes[name] }

// HasGroup reports whether some test is in a group.
func (e *Executed) HasGroup(group string) bool { return e.groups[group] }

// HasGroupWord reports whether the name of some group holds an identifier.
func (e *Executed) HasGroupWord(word string) bool { return e.groupWords[word] }

// GroupsOf returns the groups of the tests whose name holds an identifier.
func (e *Executed) GroupsOf(word string) []string { return e.groupsByWord[word] }

// HasNoneOf reports whether there are names and no test has any of them.
func (e *Executed) HasNoneOf(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return e.groupsByWord[name] != nil })
}

// HasTitle reports whether some test or suite has a title.
func (e *Executed) HasTitle(title string) bool {
	_, found := e.titles[strings.TrimSpace(title)]
	return found
}

// HasUnplacedTitle is HasTitle without the namesakes that are known to be in another file.
func (e *Executed) HasUnplacedTitle(title string) bool { return e.titles[strings.TrimSpace(title)] }

func identifiers(text string) []string {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(text, separates)
}
