package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// levelMark stands between the levels of a name as words: its file, its groups, the test and its subtests.
const levelMark = "|"

var (
	// partsLevels matches what runners put between a test and its subtests, examples or parameters, and what sets a
	// name off in a source file.
	partsLevels = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\s(?:[>›»—–]|--?)\s|[/:#()\[\]{}"` + "`" + `]|\B'|'\B`)
	})
	// placeholder matches where an outline's title takes an example's value.
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>\s][^<>]*>`) })

	// ornaments are the words that a runner or a habit puts around a title.
	ornaments = strings.Fields("test tests it should scenario outline example examples req scn def func fn fun void")
)

// plainWords is asWords for any language. Accents go, since names in code often lack them. In a script that has no
// spaces, each character is a word.
func plainWords(text string) string {
	var plain strings.Builder
	takesAccents := false
	for _, r := range norm.NFD.String(text) {
		switch {
		case r <= unicode.MaxASCII:
			takesAccents = true
			plain.WriteRune(r)
		case unicode.IsMark(r) && takesAccents:
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer):
			takesAccents = false
			plain.WriteString(" " + string(r) + " ")
		default:
			takesAccents = unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
			plain.WriteRune(r)
		}
	}
	return asWords(plain.String())
}

// lettersOf returns all that counts of a name. Runners differ in whether "can't" is one word or two.
func lettersOf(text string) string { return strings.ReplaceAll(plainWords(text), " ", "") }

// testName is a test's whole name as words, in levels.
type testName struct {
	words string
	// own is where the test's own name starts, after its file and its groups.
	own int
}

func nameOf(test Test) testName {
	var outer strings.Builder
	for _, level := range append([]string{test.File}, strings.Split(test.Group, " > ")...) {
		outer.WriteString(plainWords(level) + levelMark)
	}
	return testName{outer.String() + inLevels(test.Name), outer.Len()}
}

func inLevels(name string) string {
	levels := partsLevels().Split(name, -1)
	for i, level := range levels {
		levels[i] = plainWords(level)
	}
	return strings.Join(levels, levelMark)
}

// scenarioName is a title or an id that a test may be named after.
type scenarioName struct {
	// key is the same for names that no test's name could tell apart.
	key     string
	pattern *regexp.Regexp
	// isDistinctive says that it is unlikely to stand in a test's name by chance.
	isDistinctive   bool
	isID, isOutline bool
}

func titleKey(title string) string { return lettersOf(placeholder().ReplaceAllString(title, " ")) }

// titleName returns nil for a title that has no words.
func titleName(title string) *scenarioName {
	const gap, value = `[ |]*`, `[ |]*[^|]*[ |]*`
	fixed := placeholder().Split(title, -1)
	name := &scenarioName{
		key: titleKey(title), isOutline: len(fixed) > 1,
		isDistinctive: distinctive(plainWords(strings.Join(fixed, " "))),
	}
	var patterns []string
	for _, part := range fixed {
		if letters := lettersOf(part); letters != "" {
			patterns = append(patterns, strings.Join(strings.Split(letters, ""), gap))
		}
	}
	var err error
	name.pattern, err = regexp.Compile(" " + strings.Join(patterns, value) + " ")
	if err != nil || name.key == "" {
		return nil
	}
	return name
}

// idName returns nil for an id that could stand in any name.
func idName(id string) *scenarioName {
	words := plainWords(id)
	if !distinctive(words) {
		return nil
	}
	return &scenarioName{key: words, pattern: regexp.MustCompile(words), isDistinctive: true, isID: true}
}

// levelIn returns the innermost level of a test's name that is named after this, or -1. A test that the change brings
// was written with the scenario at hand, so its name may say more. An older one may be about something else.
func (n *scenarioName) levelIn(test testName, isNew bool) int {
	for _, at := range slices.Backward(n.pattern.FindAllStringIndex(test.words, -1)) {
		before := test.words[strings.LastIndex(test.words[:at[0]], levelMark)+1 : at[0]]
		after, _, _ := strings.Cut(test.words[at[1]:], levelMark)
		ends := n.isOutline && (isNew || n.isDistinctive) || onlyOrnaments(after)
		isAlone := onlyOrnaments(before) && ends && (isNew || at[0] >= test.own)
		if n.isID || isAlone || n.isDistinctive && (isNew || ends) {
			return strings.Count(test.words[:at[1]], levelMark)
		}
	}
	return -1
}

func onlyOrnaments(words string) bool {
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		return !slices.Contains(ornaments, word) && strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// scenarioNames are all the names that compete for the tests.
type scenarioNames []*scenarioName

func (names scenarioNames) with(more ...*scenarioName) scenarioNames {
	return append(names, slices.DeleteFunc(more, func(name *scenarioName) bool { return name == nil })...)
}

// keyFor returns the key of the one name that a test stands for, or "": the innermost, and of those an id or the
// longest. So neither a title within another, nor a group that is named like one of its scenarios, gets the
// others' tests.
func (names scenarioNames) keyFor(test testName, isNew bool) string {
	var best *scenarioName
	bestLevel := -1
	for _, name := range names {
		level := name.levelIn(test, isNew)
		if level > bestLevel || level >= 0 && level == bestLevel && name.saysMoreThan(best) {
			best, bestLevel = name, level
		}
	}
	if best == nil {
		return ""
	}
	return best.key
}

func (n *scenarioName) saysMoreThan(other *scenarioName) bool {
	if n.isID != other.isID {
		return n.isID
	}
	return len(n.key) > len(other.key)
}

// standsFor tells the tests that stand for one of some scenarios, and not for one of their rivals.
func standsFor(scenarios, rivals []*owedScenario) func(Test) bool {
	var theirs, all scenarioNames
	for _, s := range scenarios {
		theirs = theirs.with(s.id, s.title)
	}
	for _, s := range rivals {
		all = all.with(s.id, s.title)
	}
	all = all.with(theirs...)
	return func(test Test) bool {
		key := all.keyFor(nameOf(test), true)
		return slices.ContainsFunc(theirs, func(name *scenarioName) bool { return name.key == key })
	}
}
