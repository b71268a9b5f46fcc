package gate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sluice/internal/base/testreport"
)

// varyingWord matches what tends to differ from run to run in a test's name: a time, a port, a random number or id.
var varyingWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z]*\d[\dA-Za-z.:-]*`) })

func shapeOf(label string) string { return varyingWord().ReplaceAllString(label, "#") }

// differsLittle reports whether two names differ only in their numbers, or in one of several words.
func differsLittle(a, b string) bool {
	if shapeOf(a) == shapeOf(b) {
		return true
	}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	wordsOfA, wordsOfB := strings.FieldsFunc(a, separates), strings.FieldsFunc(b, separates)
	if len(wordsOfA) != len(wordsOfB) || len(wordsOfA) < 2 {
		return false
	}
	different := 0
	for i := range wordsOfA {
		if wordsOfA[i] != wordsOfB[i] {
			different++
		}
	}
	return different == 1
}

// underOtherName returns the test of this run that may be a test of another run under another name: one that differs
// little, and that the other run lacks. Its outcome is Absent if there is none.
func (r Run) underOtherName(test Test) Test {
	var found Test
	for _, other := range r.Tests {
		isCandidate := test.ownRun[other.Label] == nil && other.File == test.File && other.Group == test.Group
		if isCandidate && other.Outcome > found.Outcome && differsLittle(other.Name, test.Name) {
			found = other
		}
	}
	return found
}

// withoutRenamed returns the base's tests that a later run does not pass, less those whose names differ from run to
// run and that it passes under another name. Further runs of the base show which those are.
func (s *Suite) withoutRenamed(ctx context.Context, missing Tests, later Run, selection Selection) (Tests, error) {
	// A name that is picked from a short list may come up again by chance.
	const mostRuns = 4
	mayBeRenamed := func(test Test) bool { return later.Lacks(test) && later.hasNewName(test.ownRun) }
	for n := 1; n <= mostRuns && slices.ContainsFunc(missing, mayBeRenamed); n++ {
		again, err := s.rerun(ctx, s.evidence.BaseTree(), selection, fmt.Sprint("again-", n))
		if err != nil {
			return nil, err
		}
		missing = missing.Where(func(test Test) bool {
			varies := later.Lacks(test) && again.Lacks(test) && again.hasNewName(test.ownRun)
			// One that cannot be found again is let go. If it fails under its new name, that is a new failure.
			canBeFound := again.underOtherName(test).Outcome != testreport.Absent
			return !varies || canBeFound && later.underOtherName(test).Outcome != testreport.Passed
		})
		mayBeRenamed = func(test Test) bool {
			return later.Lacks(test) && later.underOtherName(test).Outcome == testreport.Passed && !s.isSpeltOut(test)
		}
	}
	return missing, nil
}

// isSpeltOut reports whether a test's name stands in one of the base's test files, and so cannot vary.
func (s *Suite) isSpeltOut(test Test) bool {
	files, err := s.evidence.Files(s.evidence.Base)
	return err == nil && slices.ContainsFunc(s.FilesOnBase(), func(file string) bool {
		content, _ := files.ReadFile(file) // what cannot be read holds no test
		return timesSpelt(content, test) > 0
	})
}

// timesSpelt counts where a test's own name stands whole in a text: in quotes, or as a function's. Go writes the
// spaces in a subtest's name as underscores.
func timesSpelt(content []byte, test Test) int {
	own := test.Name[strings.LastIndexAny(test.Name, "/:")+1:]
	pattern := strings.ReplaceAll(regexp.QuoteMeta(own), "_", "[_ ]")
	spelling, err := regexp.Compile("[\"'`]" + pattern + "[\"'`]|\\b" + pattern + `\s*\(`)
	if err != nil || own == "" {
		return 0
	}
	return len(spelling.FindAllIndex(content, -1))
}

// hasNewName reports whether some test of this run has a name that another run lacks.
func (r Run) hasNewName(other testIndex) bool {
	return slices.ContainsFunc(r.Tests, func(test Test) bool { return other[test.Label] == nil })
}
