// Package golang describes `go test`.
package golang

import (
	"path"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// JSON is the format of `go test -json`.
const JSON testreport.Format = "go-json"

// Stack is Go's.
var Stack = kit.Stack{
	Name: "go", Title: "Go", Sources: []string{".go"},
	Detect: detect,
	Missed: missed,

	Report: &testreport.Reader{Format: JSON, Read: readGoJSON},
	PrintsReport: func(command string) bool {
		return strings.Contains(command, "go test") && strings.Contains(command, " -json")
	},
	Failures: failures,
	Narrow:   narrow,

	Manifests: kit.Patterns{Names: []string{"go.mod", "go.sum", "go.work", "go.work.sum"}},
	Vendored:  []string{"vendor"},
	Settings:  kit.Patterns{Names: []string{".golangci.*"}},
	RootFiles: []string{"go.mod"},

	Stores:    stores,
	Toolchain: []string{"$GOROOT/VERSION", "$XDG_CONFIG_HOME/go/env", "~/Library/Application Support/go/env"},
	Programs: kit.Programs{
		Downloaders:   []string{"go"},
		Checkers:      []string{"golangci-lint", "staticcheck"},
		Launchers:     []string{"go", "gofmt"},
		NeedArguments: []string{"go"},
	},
}

var (
	goWorkUse = kit.Pattern(`(?m)^\s*(?:use\s+\(?\s*)?"?(\.(?:/[^\s")]*)?)"?\s*\)?\s*(?://.*)?$`)
	goModule  = kit.Pattern(`(?m)^module\s+"?([^\s"]+)`)
	goTest    = kit.Pattern(`(?m)^func ((?:Test|Fuzz)\w*)\(\s*\w*\s*\*testing\.[TF]\s*\)`)
)

func detect(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	if !p.Has("go.mod", "go.work") {
		return kit.Suite{}, kit.Absent
	}
	// ./... stops at a module's edge, so each module of a workspace has to be named.
	var packages []string
	for _, dir := range kit.Captures(goWorkUse(), p.Read("go.work")) {
		packages = append(packages, shell.Quote(strings.TrimSuffix(dir, "/")+"/..."))
	}
	if packages == nil {
		packages = []string{"./..."}
	}
	return kit.Suite{
		// Go's cache of results does not see what a test's child processes read.
		Run:    "go test -json -count=1 " + strings.Join(packages, " "),
		Report: JSON,
		Paths:  []string{"**/*_test.go", "**/testdata/**"},
	}, kit.Certain
}

func missed(p *kit.Project, file string, ran *kit.Executed) bool {
	if !strings.HasSuffix(file, "_test.go") || ran.HasFile(file) {
		return false
	}
	names := kit.Captures(goTest(), kit.WithoutComments(p.Read(file)))
	importPath := goImportPath(p, path.Dir(file))
	if ran.HasWhole(importPath) {
		return false
	}
	for _, name := range names {
		for _, group := range ran.GroupsOf(name) {
			// Converters to JUnit may keep only the end of the import path.
			if importPath == "" || strings.HasSuffix(importPath, group) {
				return false
			}
		}
	}
	return len(names) > 0
}

// goImportPath returns "" if dir is in no module.
func goImportPath(p *kit.Project, dir string) string {
	for inner := ""; ; inner, dir = path.Join(path.Base(dir), inner), path.Dir(dir) {
		module := kit.Captures(goModule(), p.Read(path.Join(dir, "go.mod")))
		if module != nil {
			return path.Join(module[0], inner)
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}
