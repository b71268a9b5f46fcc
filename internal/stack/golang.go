package stack

import (
	"path"
	"strings"

	"sluice/internal/shell"
	"sluice/internal/testreport"
)

var (
	goWorkUse = pattern(`(?m)^\s*(?:use\s+\(?\s*)?"?(\.(?:/[^\s")]*)?)"?\s*\)?\s*(?://.*)?$`)
	goModule  = pattern(`(?m)^module\s+"?([^\s"]+)`)
	goTest    = pattern(`(?m)^func ((?:Test|Fuzz)\w*)\(\s*\w*\s*\*testing\.[TF]\s*\)`)
)

func golang(t *tree) *candidate {
	if !t.has("go.mod", "go.work") {
		return nil
	}
	// ./... stops at a module's edge, so each module of a workspace has to be named.
	var packages []string
	for _, dir := range captures(goWorkUse(), t.read("go.work")) {
		packages = append(packages, shell.Quote(strings.TrimSuffix(dir, "/")+"/..."))
	}
	if packages == nil {
		packages = []string{"./..."}
	}
	return &candidate{sources: t.count(".go"), Stack: Stack{
		Name: "go",
		// Go's cache of results does not see what a test's child processes read.
		Run:    "go test -json -count=1 " + strings.Join(packages, " "),
		Report: testreport.GoJSON,
		Paths:  []string{"**/*_test.go", "**/testdata/**"},
	}}
}

func goMissed(t *tree, file string, ran *executed) bool {
	if !strings.HasSuffix(file, "_test.go") {
		return false
	}
	names := captures(goTest(), withoutComments(t.read(file)))
	importPath := goImportPath(t, path.Dir(file))
	if ran.wholes[importPath] {
		return false
	}
	for _, name := range names {
		for _, group := range ran.groupsByWord[name] {
			// Converters to JUnit may keep only the end of the import path.
			if importPath == "" || strings.HasSuffix(importPath, group) {
				return false
			}
		}
	}
	return len(names) > 0
}

// goImportPath returns "" if dir is in no module.
func goImportPath(t *tree, dir string) string {
	for inner := ""; ; inner, dir = path.Join(path.Base(dir), inner), path.Dir(dir) {
		if module := captures(goModule(), t.read(path.Join(dir, "go.mod"))); module != nil {
			return path.Join(module[0], inner)
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}
