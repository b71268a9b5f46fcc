package agenttest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// AgentsVariable names the folder that holds the agents' programs and node. They are taken from
// nowhere else, since one on PATH may be logged in to a paid account.
const AgentsVariable = "SLUICE_TEST_AGENTS"

// sealedVariable tells a test binary that it is the copy inside the namespace.
const sealedVariable = "SLUICE_TEST_SEALED"

// Sealed runs body in a copy of the test binary whose only network is its own loopback, and whose
// environment is Environ's with a built sluice and the agent on PATH. It must be all that a
// test or subtest does. Without AgentsVariable the test is skipped; with it, it never is.
func Sealed(t *testing.T, agent string, body func(t *testing.T)) {
	t.Helper()
	if os.Getenv(sealedVariable) != "" {
		if err := raiseLoopback(); err != nil {
			t.Fatal(err)
		}
		body(t)
		return
	}
	t.Parallel() // most of the time goes by in retries
	folder := os.Getenv(AgentsVariable)
	if folder == "" {
		t.Skipf("needs the real %s program: set %s to a folder that holds it, as .ci/run does", agent, AgentsVariable)
	}
	if !filepath.IsAbs(folder) {
		t.Fatalf("%s must be an absolute path, and is %q", AgentsVariable, folder)
	}
	namespace, err := newNamespace()
	if err != nil {
		t.Fatal(err)
	}
	sluice := filepath.Join(t.TempDir(), "sluice")
	output(t, exec.CommandContext(t.Context(), "go", "build", "-o", sluice, "sluice/cmd/sluice"))
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const patience = 5 * time.Minute
	only := strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")
	inner := exec.CommandContext(t.Context(), self,
		"-test.v", "-test.timeout="+patience.String(), "-test.run=^"+only+"$")
	inner.Env = Environ(t, sluice, filepath.Join(folder, agent), filepath.Join(folder, "node"), "bash")
	inner.Env = append(inner.Env, sealedVariable+"=1")
	inner.SysProcAttr = namespace
	out := output(t, inner)
	if !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")) {
		t.Fatalf("the test did not run in the namespace:\n%s", out)
	}
}
