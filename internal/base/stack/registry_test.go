package stack_test

import (
	"slices"
	"testing"

	"sluice/internal/base/stack"
	"sluice/internal/base/stack/golang"
	"sluice/internal/base/stack/node"
	"sluice/internal/base/stack/rust"
	"sluice/internal/base/testreport"
)

func TestOnlyRustHasInlineTests(t *testing.T) {
	for file, want := range map[string]bool{"src/lib.rs": true, "src/lib.rs.bk": false, "main.go": false} {
		if got := stack.InlineTestsOf(file) != nil; got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

func TestFormatOfACommand(t *testing.T) {
	for _, tc := range []struct {
		command     string
		usual, want testreport.Format
	}{
		{"./run-tests", testreport.JUnit, ""},
		{"go test ./...", golang.JSON, ""},
		{"go test -json ./...", "", golang.JSON},
		{"cargo test --lib", "", rust.Cargo},
		{"run --out {report}", "", testreport.JUnit},
		{"run --out {report}", golang.JSON, testreport.JUnit},
		{"run --out {report}", node.JestJSON, node.JestJSON},
	} {
		if got := stack.FormatOf(tc.command, tc.usual); got != tc.want {
			t.Errorf("%q in a project with %q: got %q", tc.command, tc.usual, got)
		}
	}
}

func TestABuildFolderNeedsItsManifest(t *testing.T) {
	for manifest, want := range map[string][]string{"Cargo.toml": {"target"}, "pom.xml": nil} {
		got := stack.BuildFolders(func(file string) bool { return file == manifest })
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", manifest, got)
		}
	}
}
