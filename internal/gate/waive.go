package gate

import (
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
	return s.useWaivers(func(w proof.Waiver) bool { return slices.ContainsFunc(names, w.Is) }, s.label(c))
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
