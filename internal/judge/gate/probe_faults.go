package gate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/fault"
	"sluice/internal/base/risk"
	"sluice/internal/base/stack"
)

// planted is a fault in one of the changed files, and what came of it.
type planted struct {
	fault.Fault
	file *File

	verdict verdict
	// catchers are the tests that caught it, and provers those of them that did not before the change.
	catchers, provers Tests
	// triedOnAll says that the whole suites were run on it, after it had survived the gained tests.
	triedOnAll bool
}

// function names the function that it is in, apart from those of other files.
func (f *planted) function() string {
	if f.Function == "" {
		return f.file.Name + " outside its functions"
	}
	return f.Function + " in " + f.file.Name
}

func (f *planted) line() string { return fmt.Sprint(f.file.Name, ":", f.Line) }

// plant makes the faults of the changed files. It also returns the files that yield none, and the reason for one of
// those, a source file if there is any.
func plant(e *Evidence) (faults []*planted, bare []*File, why error) {
	for _, file := range e.Diff {
		if !file.New.Regular() || !file.ChangesBehaviour() || risk.IsManifest(file.Name) {
			continue
		}
		made, err := faultsIn(e, file)
		if len(made) == 0 {
			bare = append(bare, file)
			if why == nil || errors.Is(why, fault.ErrLanguage) && fault.Knows(file.Name) {
				why = fmt.Errorf("%s: %w", file.Name, cmp.Or(err, errNoFault))
			}
		}
		for _, one := range made {
			faults = append(faults, &planted{Fault: one, file: file})
		}
	}
	return faults, bare, why
}

var (
	errNoFault  = errors.New("its changed lines hold nothing to put a fault into")
	errNotOurs  = errors.New("it is not the project's own code")
	errAside    = errors.New("it is a benchmark")
	errUnlisted = errors.New("it is named as a test")
)

var asideFolders = []string{"{bench,benches,benchmark,benchmarks}/**"}

func faultsIn(e *Evidence, file *File) ([]fault.Fault, error) {
	switch {
	case risk.Outside(file.Name), risk.Match(stack.Vendored(), file.Name):
		return nil, errNotOurs
	case risk.Match(asideFolders, file.Name):
		return nil, errAside
	case risk.NamedAsTest(file.Name): // a test would catch a fault in itself
		return nil, errUnlisted
	}
	faults, err := fault.In(file.Name, file.Before(), file.After())
	if !needsGain(e) { // the old code is meant to pass
		faults = slices.DeleteFunc(faults, func(f fault.Fault) bool { return f.Kind == fault.OldCode })
	}
	return faults, err
}

// likeliestFirst orders faults for an early catch: the likeliest of each function, then the second likeliest, and so
// on. A function that the new tests name gets a head start.
func likeliestFirst(faults []*planted, diff Diff) []*planted {
	const headStart = 2
	testText := addedTestText(diff)
	byLikely := slices.SortedStableFunc(slices.Values(faults), func(a, b *planted) int { return b.Likely - a.Likely })
	return inTurns(byLikely, (*planted).function, func(f *planted) int {
		name := f.Function[strings.LastIndexAny(f.Function, ".:#")+1:]
		if name != "" && bytes.Contains(testText, []byte(name)) {
			return 0
		}
		return headStart
	})
}

// weightiestFirst orders faults by how much a reviewer wants to know of them, and spreads them over the lines.
func weightiestFirst(faults []*planted) []*planted {
	byWeight := slices.SortedStableFunc(slices.Values(faults), func(a, b *planted) int { return b.Matters - a.Matters })
	return inTurns(byWeight, (*planted).line, func(*planted) int { return 0 })
}

// inTurns lets groups of faults take turns, each from its first turn on. Within a turn the order stays.
func inTurns(faults []*planted, group func(*planted) string, firstTurn func(*planted) int) []*planted {
	taken := map[string]int{}
	turn := map[*planted]int{}
	for _, f := range faults {
		turn[f] = firstTurn(f) + taken[group(f)]
		taken[group(f)]++
	}
	return slices.SortedStableFunc(slices.Values(faults), func(a, b *planted) int { return turn[a] - turn[b] })
}

func addedTestText(diff Diff) []byte {
	var text []byte
	for _, file := range diff {
		if !file.IsTest {
			continue
		}
		for _, hunk := range file.Hunks() {
			text = append(text, strings.Join(hunk.Added, "\n")...)
		}
	}
	return text
}
