package gate

import (
	"slices"
	"strings"
)

// wasRetitled reports whether a test of the base passes on the head under a new name, which the change put in place of
// the old one on the very line that held it. Its old wording is run like that of any edited test.
func (d Diff) wasRetitled(test Test, head Run) bool {
	return head.Lacks(test) && slices.ContainsFunc(head.Tests, func(other Test) bool {
		if test.ownRun[other.Label] != nil || other.File != test.File || !head.Passed(other) {
			return false
		}
		was, is, differs := onlyDifference(test.ID(), other.ID())
		return differs && d.replacesInTests(was, is)
	})
}

var withSlashes = strings.NewReplacer(" > ", "/", "::", "/")

// onlyDifference returns the one level at which two tests' names differ, such as a group's or a subtest's.
func onlyDifference(a, b string) (inA, inB string, found bool) {
	ofA, ofB := strings.Split(withSlashes.Replace(a), "/"), strings.Split(withSlashes.Replace(b), "/")
	if len(ofA) != len(ofB) {
		return "", "", false
	}
	for i := range ofA {
		if ofA[i] == ofB[i] {
			continue
		}
		if found {
			return "", "", false
		}
		inA, inB, found = ofA[i], ofB[i], true
	}
	return inA, inB, found
}

// replacesInTests reports whether the only edit in some hunk of a test file is that one name gives way to another.
func (d Diff) replacesInTests(was, is string) bool {
	// Go writes the spaces in a subtest's name as underscores.
	plain := func(lines ...string) string { return strings.ReplaceAll(strings.Join(lines, "\n"), "_", " ") }
	for _, file := range d {
		if !file.ChangesTests() {
			continue
		}
		for _, hunk := range file.Hunks() {
			removed, added := plain(hunk.Removed...), plain(hunk.Added...)
			if removed != added && strings.ReplaceAll(removed, plain(was), plain(is)) == added {
				return true
			}
		}
	}
	return false
}
