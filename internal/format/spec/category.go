package spec

import (
	"slices"
)

// Category says what a requirement still needs.
type Category string

// Categories. All but Done are pending.
const (
	NeedsFeature        Category = "NEEDS_FEATURE"
	NeedsEverything     Category = "NEEDS_EVERYTHING"
	NeedsTest           Category = "NEEDS_TEST"
	NeedsImplementation Category = "NEEDS_IMPLEMENTATION"
	NeedsStatusUpdate   Category = "NEEDS_STATUS_UPDATE"
	Stale               Category = "STALE"
	Done                Category = "DONE"
)

var hints = map[Category]string{
	NeedsFeature:        "Its scenarios are missing. A person writes those; agents may not.",
	NeedsEverything:     "Write a test for each scenario, see it fail, then write the code.",
	NeedsTest:           "Its test is missing. Write it, then make the code pass it.",
	NeedsImplementation: "Its code is missing. Write it so that the tests pass.",
	NeedsStatusUpdate:   "Its files exist, but nothing proves the scenarios. Add the tests and code that are missing.",
	Stale: "It changed after it was delivered. " +
		"Bring the tests in line with the scenarios, then the code.",
}

// Hint suggests how to go about a requirement of this category.
func (c Category) Hint() string { return hints[c] }

// Presence says which of a requirement's declared files exist.
type Presence struct{ Feature, Code, Test bool }

// Survey returns what a requirement needs as far as its rows and files tell. Proofs overrule it.
func (s *Spec) Survey(r *Requirement) (Category, Presence) {
	features := r.FeatureFiles()
	code := r.CodeFiles()
	tests := r.TestFiles()
	allExist := func(files []string) bool {
		return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool {
			return s.features[file] == nil && !s.source.Exists(file)
		})
	}
	has := Presence{allExist(features), allExist(code), allExist(tests)}
	noCode := len(code) > 0 && !has.Code
	noTest := len(tests) > 0 && !has.Test
	switch {
	case r.Deprecated(), r.MarkedDone() && !noCode && !noTest && (has.Feature || len(features) == 0):
		return Done, has
	case len(features) > 0 && !has.Feature, len(r.Scenarios) == 0 && !r.stated():
		return NeedsFeature, has
	case !has.Code && !has.Test && noCode == noTest:
		return NeedsEverything, has
	case noTest:
		return NeedsTest, has
	case noCode:
		return NeedsImplementation, has
	}
	return NeedsStatusUpdate, has
}

// Deprecated reports whether the requirement was withdrawn.
func (r *Requirement) Deprecated() bool { return r.allRows(withdrawn) }

func withdrawn(status string) bool { return fold(status) == "deprecated" }

// MarkedDone reports whether all its rows say that no work is left.
func (r *Requirement) MarkedDone() bool {
	return r.allRows(func(status string) bool { return Finished(status) || withdrawn(status) })
}

// stated reports whether spec.md says anything about the requirement.
func (r *Requirement) stated() bool { return len(r.statement) > 1 }

func (r *Requirement) allRows(say func(status string) bool) bool {
	return len(r.Rows) > 0 && !slices.ContainsFunc(r.Rows, func(row *Row) bool { return !say(row.Status) })
}
