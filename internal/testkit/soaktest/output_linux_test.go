package soaktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/internal/base/document"
)

// TestHugeOutput has a builder and a test print nearly all that they may, the builder's as one line.
func TestHugeOutput(t *testing.T) {
	const flood = "head -c 50000000 /dev/zero"
	w := newWorld(t, "instant.sh", 1)
	w.provide("head")
	w.write(w.dir, map[string]string{"agent.sh": "echo first words; " + flood + "; echo\n" + w.script("instant.sh") + "echo last words\n"})
	w.write(w.repo, map[string]string{"run-tests.sh": flood + "\n" + w.script("run-tests.sh")})
	w.must("git", "commit", "--quiet", "--all", "--message", "Be loud")
	w.must("sluice", "run", "--no-review")
	if peak := w.peakMB(); peak > 190 {
		t.Errorf("Sluice held %.0f MB", peak)
	}
	if kept := document.Size(w.dir); kept > 20<<20 {
		t.Errorf("%d MB are kept", kept>>20)
	}
	outputs, err := filepath.Glob(filepath.Join(w.repo, ".git", "sluice", "changes", "REQ-001", "outputs", "*.raw"))
	if err != nil || len(outputs) != 1 {
		t.Fatalf("the outputs are %q: %v", outputs, err)
	}
	raw, err := os.ReadFile(outputs[0])
	w.check(err)
	if text := string(raw); !strings.HasPrefix(text, "first words\n") || !strings.Contains(text, "[Sluice cut about 40 MB here]") || !strings.HasSuffix(text, "last words\n") {
		t.Errorf("the output is kept as %q", strings.ReplaceAll(text, "\x00", ""))
	}
}
