package proof

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// LeftOut is what a proof says nothing about, although one might expect it to.
type LeftOut struct {
	// Failing holds the tests that fail with and without the change, and Skipped those that did not run.
	Failing Names `json:"failing,omitzero"`
	Skipped Names `json:"skipped,omitzero"`
	// Uncovered holds the changed source files in whose language or module no suite has a test.
	Uncovered Names `json:"uncovered,omitzero"`
}

// Names counts things, and names the first few.
type Names struct {
	Count int      `json:"count"`
	First []string `json:"first"`
}

// Add adds some names. The result does not depend on the order of the calls.
func (n *Names) Add(names ...string) {
	const most = 50
	if len(names) == 0 {
		return
	}
	n.Count += len(names)
	all := slices.Sorted(slices.Values(slices.Concat(n.First, names)))
	n.First = all[:min(len(all), most)]
}

// String names the first few, and counts the rest.
func (n Names) String() string {
	const named = 8
	shown := n.First[:min(len(n.First), named)]
	line := finding.Line(strings.Join(shown, ", "), 600)
	if n.Count > len(shown) {
		line += fmt.Sprintf(" and %d more", n.Count-len(shown))
	}
	return line
}

// Summary counts what was left out, such as "2 failing tests, 1 skipped test". It is "" if nothing was.
func (l LeftOut) Summary() string {
	var parts []string
	for _, part := range l.parts() {
		parts = append(parts, part.counted)
	}
	return strings.Join(parts, ", ")
}

// Lines counts and names each kind of thing that was left out.
func (l LeftOut) Lines() []string {
	var lines []string
	for _, part := range l.parts() {
		lines = append(lines, part.counted+": "+part.String())
	}
	return lines
}

type leftOutPart struct {
	Names
	counted string
}

func (l LeftOut) parts() []leftOutPart {
	parts := []leftOutPart{
		{l.Failing, finding.Count(l.Failing.Count, "failing test")},
		{l.Skipped, finding.Count(l.Skipped.Count, "skipped test")},
		{l.Uncovered, finding.Count(l.Uncovered.Count, "changed file") + " that no suite covers"},
	}
	return slices.DeleteFunc(parts, func(part leftOutPart) bool { return part.Count == 0 })
}
