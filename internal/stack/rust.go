package stack

import (
	"path"
	"strings"

	"sluice/internal/testreport"
)

var (
	usesInsta = pattern(`(?m)^(?:insta\b|name = "insta")`)
	rustTest  = pattern(`(?m)^\s*#\[(?:\w+::)*test\b[^\]]*\]\s*(?:#\[.*\]\s*)*(?:pub\s+)?(?:async\s+)?fn\s+(\w+)`)
)

func rust(t *tree) *candidate {
	if !t.has("Cargo.toml") {
		return nil
	}
	run := "cargo test --no-fail-fast --workspace"
	if usesInsta().MatchString(t.read("Cargo.toml") + "\n" + t.read("Cargo.lock")) {
		run = "INSTA_UPDATE=no " + run
	}
	return &candidate{sources: t.count(".rs"), Stack: Stack{
		Name: "rust", Run: run, Report: testreport.Cargo,
		Paths: []string{"**/tests/**", "**/tests.rs", "**/*_{test,tests}.rs", "**/testdata/**", "**/*.snap"},
	}}
}

func rustMissed(t *tree, file string, ran *executed) bool {
	// The last three hold input for tests of macros.
	if ran.wholes[testreport.CargoBuild] || under(file, "examples", "benches", "ui", "compile-fail", "expand") {
		return false
	}
	if ran.wholes["tests/"+path.Base(file)] {
		return false
	}
	content := withoutComments(t.read(file))
	// Elsewhere, #[test] is more likely in a template for generated code.
	if !under(file, "tests") && !strings.Contains(path.Base(file), "test") && !strings.Contains(content, "cfg(test)") {
		return false
	}
	return ran.noneOf(captures(rustTest(), content))
}
