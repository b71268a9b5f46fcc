package stack

import (
	"io/fs"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
)

// Suite is the settings for one test suite.
type Suite = kit.Suite

// Detect returns a suite for each stack at the root of a project, the one with the most source files first.
// files are the tracked files, slash-separated and relative to the project; others are not read.
func Detect(project fs.FS, files []string, onPath kit.OnPath) []Suite {
	type candidate struct {
		suite      Suite
		confidence kit.Confidence
		sources    int
	}
	p := kit.NewProject(project, files)
	var found []candidate
	var firstGuess []Suite
	for _, s := range all {
		if s.Detect == nil {
			continue
		}
		suite, confidence := s.Detect(p, onPath)
		suite.Name = s.Name
		switch {
		case confidence > kit.Guessed:
			found = append(found, candidate{suite, confidence, p.Count(s.Sources...)})
		case confidence == kit.Guessed && firstGuess == nil:
			firstGuess = []Suite{suite}
		}
	}
	if len(found) == 0 {
		return firstGuess
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return b.sources - a.sources })
	var suites []Suite
	for i, c := range found {
		if i == 0 || c.confidence == kit.Certain {
			suites = append(suites, c.suite)
		}
	}
	return suites
}

// Detectable names the stacks that Detect can find, as in "Go, Rust or make".
func Detectable() string {
	var titles []string
	for _, s := range all {
		if s.Detect != nil {
			titles = append(titles, s.Title)
		}
	}
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " or " + titles[last]
}
