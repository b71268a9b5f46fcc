package gate

import (
	"slices"
	"strings"

	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
)

func waivesGained(w proof.Waiver) bool { return w.Is(proof.GainedWaiver) }

func waivesCaught(w proof.Waiver) bool { return w.Is(proof.CaughtWaiver) }

// Waive reports whether a requested waiver covers a test: by its name, by that of its parent test, group or file, or as
// one of the old tests. The verdict then depends on that waiver.
func (e *Evidence) Waive(test Test) bool {
	if len(e.Asked) == 0 {
		return false
	}
	names := slices.Concat(
		[]string{test.Label, test.ID(), test.Name, test.Group, test.File},
		parentNames(test),
		e.likelyFiles(test),
	)
	labels := append(parentNames(test), test.Label)
	covers := func(w proof.Waiver) bool {
		// A list is one request, as when it is copied from a failure.
		for _, asked := range append(strings.Split(w.Name, ", "), w.Name) {
			unquoted := proof.Waiver{Name: strings.Trim(asked, "`\"")}
			isMeant := func(label string) bool { return proof.NamesTest(unquoted.Name, label, test.File) }
			if slices.ContainsFunc(names, unquoted.Is) || !w.IsOfRule() && slices.ContainsFunc(labels, isMeant) {
				return true
			}
		}
		return false
	}
	if e.useWaivers(covers, test.Label) {
		return true
	}
	isOfOldTests := func(w proof.Waiver) bool { return w.Is(proof.OldTestsWaiver) }
	return len(e.Diff.EditedTests()) > 0 && e.useWaivers(isOfOldTests, test.Label)
}

// parentNames returns the names of the tests that a subtest is in.
func parentNames(test Test) []string {
	if test.Whole {
		return nil
	}
	var names []string
	name := test.Name
	for strings.Contains(name, "/") {
		name = name[:strings.LastIndexByte(name, '/')]
		names = append(names, name, testreport.Case{Group: test.Group, Name: name}.ID())
	}
	return names
}

// likelyFiles returns the edited test files that may hold a test whose report names no file: those that
// mentioned its name, or if none did, all. The reviewer is shown what a waiver covers.
func (e *Evidence) likelyFiles(test Test) []string {
	if test.File != "" {
		return nil
	}
	edited := e.Diff.EditedTests()
	mentioning := e.Diff.NamesOf(func(f *File) bool {
		return slices.Contains(edited, f.Name) && mentions(f.Before(), test.Case)
	})
	if len(mentioning) == 0 {
		return edited
	}
	return mentioning
}

// useWaivers notes the requested waivers that apply as covering some tests, and reports whether
// there were any.
func (e *Evidence) useWaivers(applies func(proof.Waiver) bool, tests ...string) bool {
	used := false
	for _, asked := range e.Asked {
		if applies(asked) {
			used = true
			e.Note(func(r *proof.Report) { noteWaiver(r, asked, tests) })
		}
	}
	return used
}

func noteWaiver(r *proof.Report, asked proof.Waiver, tests []string) {
	for i, noted := range r.Waivers {
		if noted.Is(asked.Name) {
			r.Waivers[i].Tests = append(r.Waivers[i].Tests, tests...)
			return
		}
	}
	asked.Tests = slices.Clone(tests)
	r.Waivers = append(r.Waivers, asked)
}
