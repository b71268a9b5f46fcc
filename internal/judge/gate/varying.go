package gate

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"sluice/internal/base/testreport"
)

// varyingWord matches what tends to differ from run to run in a test's name: a time, a port, a random number or id.
var varyingWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z]*\d[\dA-Za-z.:-]*`) })

func shapeOf(label string) string { return varyingWord().ReplaceAllString(label, "#") }

// underOtherName returns the test of this run that may be a test of another run under another name: one that differs
// only in its numbers, and that the other run lacks. Its outcome is Absent if there is none.
func (r Run) underOtherName(test Test) Test {
	shape := shapeOf(test.Label)
	if shape == test.Label {
		return Test{}
	}
	var found Test
	for _, other := range r.Tests {
		isCandidate := test.ownRun[other.Label] == nil && other.File == test.File && shapeOf(other.Label) == shape
		if isCandidate && other.Outcome > found.Outcome {
			found = other
		}
	}
	return found
}

// withoutRenamed returns the base's tests that a later run does not pass, less those whose names differ from run to
// run and that it passes under another name. A second run of the base shows which those are.
func (s *Suite) withoutRenamed(ctx context.Context, missing Tests, later Run, selection Selection) (Tests, error) {
	// A name can only have changed if the later run has one that is new.
	if len(missing) == 0 || !slices.ContainsFunc(missing, later.Lacks) || !later.hasNewName(missing[0].ownRun) {
		return missing, nil
	}
	again, err := s.rerun(ctx, s.evidence.BaseTree(), selection, "again")
	if err != nil {
		return nil, err
	}
	return missing.Where(func(test Test) bool {
		varies := later.Lacks(test) && again.Lacks(test) && again.hasNewName(test.ownRun)
		if !varies {
			return true
		}
		if again.underOtherName(test).Outcome == testreport.Absent {
			// No pattern finds it again. If it fails under its new name, that is a new failure.
			return false
		}
		return later.underOtherName(test).Outcome != testreport.Passed
	}), nil
}

// hasNewName reports whether some test of this run has a name that another run lacks.
func (r Run) hasNewName(other testIndex) bool {
	return slices.ContainsFunc(r.Tests, func(test Test) bool { return other[test.Label] == nil })
}
