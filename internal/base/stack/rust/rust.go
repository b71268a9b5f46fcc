// Package rust describes `cargo test`.
package rust

import (
	"path"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/stack/rust/inline"
	"sluice/internal/base/testreport"
)

// Cargo is the format of what `cargo test` prints.
const Cargo testreport.Format = "cargo"

// Stack is Rust's.
var Stack = kit.Stack{
	Name: "rust", Title: "Rust", Sources: []string{".rs"},
	Detect: detect,
	Missed: missed,

	Report:       &testreport.Reader{Format: Cargo, Read: readCargo},
	PrintsReport: func(command string) bool { return strings.HasPrefix(command, "cargo test") },
	NotInstalled: []string{"no such command"},
	Failures:     failures,
	Narrow:       narrow,

	TestScripts: []string{".rs"},
	Inline:      &kit.InlineTests{Split: inline.Split, Graft: inline.Graft},

	Manifests: kit.Patterns{Names: []string{"Cargo.toml", "Cargo.lock"}},
	Settings: kit.Patterns{
		Names: []string{"build.rs", "rust-toolchain*", "clippy.toml"},
		Paths: []string{"**/.cargo"},
	},
	RootFiles: []string{"Cargo.toml"},
	PackageFile: &kit.PackageFile{Name: "Cargo.toml", Table: "package", Descriptive: []string{
		"description", "keywords", "categories", "homepage", "documentation", "repository", "authors",
	}},

	Folders:      kit.Folders{Builds: []string{"target"}},
	Stores:       stores,
	SharedBuilds: sharedBuilds,
	Toolchain: []string{
		"{$RUSTUP_HOME,~/.rustup}/{settings.toml,toolchains/*/bin/rustc}", "{$CARGO_HOME,~/.cargo}/config*",
	},
	Programs: kit.Programs{
		Downloaders:   []string{"cargo"},
		Launchers:     []string{"cargo"},
		NeedArguments: []string{"cargo"},
	},
}

var (
	usesInsta = kit.Pattern(`(?m)^(?:insta\b|name = "insta")`)
	rustTest  = kit.Pattern(`(?m)^\s*#\[(?:\w+::)*test\b[^\]]*\]\s*(?:#\[.*\]\s*)*(?:pub\s+)?(?:async\s+)?fn\s+(\w+)`)
)

func detect(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	if !p.Has("Cargo.toml") {
		return kit.Suite{}, kit.Absent
	}
	run := "cargo test --no-fail-fast --workspace"
	if usesInsta().MatchString(p.Read("Cargo.toml") + "\n" + p.Read("Cargo.lock")) {
		run = "INSTA_UPDATE=no " + run
	}
	return kit.Suite{
		Run: run, Report: Cargo,
		Paths: []string{"**/tests/**", "**/tests.rs", "**/*_{test,tests}.rs", "**/testdata/**", "**/*.snap"},
	}, kit.Certain
}

// missed does not ask whether a test ran in the file, since a doc-test says nothing about its other tests.
func missed(p *kit.Project, file string, ran *kit.Executed) bool {
	// The last three hold input for tests of macros.
	if ran.HasWhole(BuildCase) || kit.Under(file, "examples", "benches", "ui", "compile-fail", "expand") {
		return false
	}
	if ran.HasWhole("tests/" + path.Base(file)) {
		return false
	}
	content := kit.WithoutComments(p.Read(file))
	// Elsewhere, #[test] is more likely in a template for generated code.
	isTestFile := kit.Under(file, "tests") || strings.Contains(path.Base(file), "test")
	if !isTestFile && !strings.Contains(content, "cfg(test)") {
		return false
	}
	return ran.HasNoneOf(kit.Captures(rustTest(), content))
}
