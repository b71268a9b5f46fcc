// Package makefile describes `make test`.
package makefile

import (
	"slices"

	"sluice/internal/base/stack/kit"
)

// Stack is that of make.
var Stack = kit.Stack{
	Name: "make", Title: "make",
	Detect: detect,

	NotInstalled: []string{"No rule to make target"},

	Settings:  kit.Patterns{Names: []string{"Makefile", "GNUmakefile", "*.mk"}},
	RootFiles: []string{"Makefile"},
	Scripts:   scripts,

	Programs: kit.Programs{Launchers: []string{"make"}},
}

var testTarget = kit.Pattern(`(?m)^(?:[\w.-]+ +)*test(?: +[\w.-]+)* *::?(?:[^=:]|$)`)

// detect only guesses, since a Makefile beside a manifest mostly wraps that stack's own runner.
func detect(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if testTarget().MatchString(p.Read(name)) {
			return kit.Suite{
				Run:   "make -k test",
				Paths: []string{"**/{test,tests,spec,testdata}/**", "**/test_*", "**/*{_test,.test,_spec}.*"},
			}, kit.Guessed
		}
	}
	return kit.Suite{}, kit.Absent
}

func scripts(project kit.FileReader, words []string) []kit.Script {
	if !slices.Contains(words, "make") {
		return nil
	}
	content, _ := project.ReadFile("Makefile") // without one, make runs nothing
	return []kit.Script{{ID: "Makefile", Text: string(content), NamesSources: true}}
}
