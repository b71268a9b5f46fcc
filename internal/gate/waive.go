package gate

import (
	"bytes"
	"slices"
	"strings"

	"sluice/internal/proof"
	"sluice/internal/testreport"
)

// waive reports whether a requested waiver covers a test, by its name or by that of its parent
// test, group or file. The verdict then depends on that waiver.
func (s *suite) waive(c testreport.Case) bool {
	names := []string{s.label(c), c.ID(), c.Name, c.Group, c.File}
	for name := c.Name; strings.Contains(name, "/") && !c.Whole; {
		name = name[:strings.LastIndexByte(name, '/')]
		names = append(names, name, testreport.Case{Group: c.Group, Name: name}.ID())
	}
	names = append(names, s.filesOf(c)...)
	return s.useWaivers(func(w proof.Waiver) bool {
		// A list is one request, as when it is copied from a failure.
		return slices.ContainsFunc(append(strings.Split(w.Name, ", "), w.Name), func(name string) bool {
			return slices.ContainsFunc(names, proof.Waiver{Name: strings.Trim(name, "`\"")}.Is)
		})
	}, s.label(c))
}

// filesOf returns the edited test files that may hold a test whose report names no file: those that
// spelled its name, or if none did, all. The reviewer is shown what a waiver covers.
func (s *suite) filesOf(c testreport.Case) []string {
	if c.File != "" {
		return nil
	}
	edited := s.changed.editedTests()
	spelled := s.changed.namesOf(func(f changedFile) bool {
		if len(s.Asked) == 0 || !slices.Contains(edited, f.name) {
			return false
		}
		content, _ := s.project.Repo.Blob(f.Old.ID) // unreadable spells nothing
		return spells(content, c)
	})
	if len(spelled) == 0 {
		return edited
	}
	return spelled
}

// spells reports whether a file's text holds a test's name, without its parameters and subtests.
func spells(content []byte, c testreport.Case) bool {
	name, _, _ := strings.Cut(c.Name, "[")
	name, _, _ = strings.Cut(name, "/")
	return bytes.Contains(content, []byte(name))
}

// useWaivers notes the requested waivers that apply as covering some tests, and reports whether
// there were any.
func (t *trial) useWaivers(applies func(proof.Waiver) bool, tests ...string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	used := false
	for _, asked := range t.Asked {
		if !applies(asked) {
			continue
		}
		used = true
		at := slices.IndexFunc(t.report.Waivers, func(w proof.Waiver) bool { return w.Is(asked.Name) })
		if at < 0 {
			asked.Tests = nil
			at, t.report.Waivers = len(t.report.Waivers), append(t.report.Waivers, asked)
		}
		t.report.Waivers[at].Tests = append(t.report.Waivers[at].Tests, tests...)
	}
	return used
}
