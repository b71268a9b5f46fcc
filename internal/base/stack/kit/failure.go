package kit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/testreport"
)

// Failures is how the tools of a stack say what went wrong.
// In its patterns, ^ and $ match at each line.
type Failures struct {
	// Forms are the ways in which a failure is printed. The first that fits counts.
	Forms []Form
	// Frames capture the file in a line of a stack trace, and Foreign matches the frames of other people's code.
	Frames, Foreign []string
	// Missing matches a crash for want of a name or a signature, unless BadValue does too.
	Missing, BadValue []string
	// Read finds the failures that no form can describe.
	Read func(text string) []Failure
	// Asserted reports whether the sources show a failed assertion in what reads like a crash.
	Asserted func(files FileReader, text string) bool
}

// Form is one way in which a failure is printed. Its text runs up to the start of the next one.
type Form struct {
	Cause testreport.Cause
	// Start matches where it begins. If, unless empty, must match within its text.
	Start, If string
	// Traced says that it counts only with a stack trace, since anything could print its first line.
	Traced bool
	// Shared says that the product's code can raise this assertion too.
	Shared bool
}

// Failure is one failure in what a runner printed.
type Failure struct {
	Cause testreport.Cause
	Text  string
	// Trace holds the project's files in its stack trace, the innermost first.
	Trace []string
	// Missing says that it is for want of a name or a signature.
	Missing bool
}

// In returns the failures that a text shows.
func (f *Failures) In(text string) []Failure {
	var found []Failure
	if f.Read != nil {
		found = f.Read(text)
	}
	starts := f.starts(text)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		if failure, fits := f.read(text[start:end]); fits {
			found = append(found, failure)
		}
	}
	for i := range found {
		found[i].Missing = matchesAny(f.Missing, found[i].Text) && !matchesAny(f.BadValue, found[i].Text)
	}
	return found
}

// starts returns where the failures begin. What lies within the start of one begins no other.
func (f *Failures) starts(text string) []int {
	var matches [][]int
	for _, form := range f.Forms {
		matches = append(matches, compiled(form.Start).FindAllStringIndex(text, -1)...)
	}
	slices.SortStableFunc(matches, func(a, b []int) int { return a[0] - b[0] })
	var starts []int
	end := 0
	for _, match := range matches {
		if match[0] >= end {
			starts, end = append(starts, match[0]), match[1]
		}
	}
	return starts
}

func (f *Failures) read(text string) (failure Failure, fits bool) {
	trace, hasFrames := f.trace(text)
	for _, form := range f.Forms {
		if form.Traced && !hasFrames || !compiled(`\A(?:`+form.Start+`)`).MatchString(text) ||
			!compiled(form.If).MatchString(text) {
			continue
		}
		failure = Failure{Cause: form.Cause, Text: text, Trace: trace}
		if form.Shared && (form.Traced || len(trace) > 0) {
			failure.Cause = CauseOfAssert(trace)
		}
		return failure, true
	}
	return Failure{}, false
}

// trace returns the project's files among the frames of a text, and whether it has any frames.
func (f *Failures) trace(text string) (files []string, hasFrames bool) {
	for line := range strings.SplitSeq(text, "\n") {
		for _, frame := range f.Frames {
			if file := Captures(compiled(frame), line); file != nil {
				hasFrames = true
				if own, isOwn := OwnFile(file[0]); isOwn && !matchesAny(f.Foreign, line) {
					files = append(files, own)
				}
				break
			}
		}
	}
	return files, hasFrames
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return compiled(pattern).MatchString(text) })
}

// patterns holds what has been compiled, so that the tables cost nothing at start-up.
var patterns = struct {
	sync.Mutex
	byText map[string]*regexp.Regexp
}{byText: map[string]*regexp.Regexp{}}

func compiled(pattern string) *regexp.Regexp {
	patterns.Lock()
	defer patterns.Unlock()
	if patterns.byText[pattern] == nil {
		patterns.byText[pattern] = regexp.MustCompile("(?m)" + pattern)
	}
	return patterns.byText[pattern]
}
