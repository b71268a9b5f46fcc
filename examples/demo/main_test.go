package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sluice/internal/testkit/agenttest"
	_ "sluice/internal/ui/cli" // so that Go's cache of test results sees changes to the program
)

func TestDemoLandsEveryRequirement(t *testing.T) {
	// A machine with no agent and no git identity.
	for _, entry := range agenttest.Environ(t, "cp", "grep") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	dir := filepath.Join(t.TempDir(), "it's a demo")
	var shown strings.Builder
	if err := demo(t.Context(), dir, &shown); err != nil {
		t.Fatalf("%v\n%s", err, &shown)
	}
	in := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = filepath.Join(dir, "tab")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, out)
		}
		return string(out)
	}

	for _, want := range []string{"scripted", "$ sluice init", "$ sluice run", "$ sluice land", "TestTotalRefusesANegativePrice", "Landed on main: REQ-004"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("the demo does not show %q:\n%s", want, &shown)
		}
	}
	if matrix := in("git", "show", "main:docs/specs/traceability.md"); strings.Count(matrix, "| Implemented |") != 4 || strings.Contains(matrix, "TBD") {
		t.Errorf("want four Implemented rows and no TBD:\n%s", matrix)
	}
	if proofs := strings.Fields(in("git", "ls-tree", "--name-only", "main:.sluice/proofs")); len(proofs) != 4 {
		t.Errorf("proofs = %v, want four", proofs)
	}
	if tests := in("go", "test", "-v", "."); strings.Count(tests, "--- PASS") != 8 || strings.Contains(tests, "--- SKIP") {
		t.Errorf("want eight passing tests on main and none skipped:\n%s", tests)
	}
	if status := in("git", "status", "--porcelain"); status != "" {
		t.Errorf("the project is not clean:\n%s", status)
	}
	if pools, err := os.ReadDir(filepath.Join(dir, "workspaces")); len(pools) == 0 {
		t.Errorf("the workspaces are not in the demo's folder: %v", err)
	}
}
