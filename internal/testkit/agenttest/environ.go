// Package agenttest runs real coding agents' programs in tests, cut off from the network and from
// the machine's logins. No model runs: package mockmodel answers them.
package agenttest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Environ returns the whole environment of a bare machine: an empty home, and on PATH only go, git,
// sh and the programs given by name or path. It shares Go's caches, which spares a cold build.
func Environ(t *testing.T, programs ...string) []string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a bare machine is made of symbolic links and a POSIX shell")
	}
	home, bin := t.TempDir(), t.TempDir()
	var golang struct{ GOROOT, GOCACHE, GOMODCACHE string }
	if err := json.Unmarshal(output(t, exec.CommandContext(t.Context(), "go", "env", "-json")), &golang); err != nil {
		t.Fatal(err)
	}
	goProgram := filepath.Join(golang.GOROOT, "bin", "go")
	for _, program := range append([]string{goProgram, "git", "sh"}, programs...) {
		path, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, filepath.Base(path)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	env := []string{
		"PATH=" + bin, "HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + golang.GOCACHE, "GOMODCACHE=" + golang.GOMODCACHE, "GOPROXY=off",
	}
	// Otherwise go leaves a process behind that writes to the home while the test removes it.
	quiet := exec.CommandContext(t.Context(), goProgram, "telemetry", "off")
	quiet.Env = env
	output(t, quiet)
	return env
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return out
}
