package proc_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/proc"
)

func TestWardenEndsEveryDescendant(t *testing.T) {
	// The child leaves its session, loses its parent and environment, and ignores SIGTERM.
	const escape = `(setsid env -i /bin/sh -c 'trap "" TERM; echo $$ > pid; /bin/sleep 60' &); while [ ! -s pid ]; do sleep 0.01; done; `
	for name, test := range map[string]struct {
		rest    string
		timeout time.Duration
		want    proc.Ending
	}{
		"after an exit": {"exit 3", time.Minute, proc.Ending{Exit: 3}},
		"on a timeout":  {"sleep 60", time.Second, proc.Ending{Exit: 143, TimedOut: true}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			warden, err := proc.StartWarden(filepath.Join(dir, "lock"))
			if err != nil {
				t.Fatal(err)
			}
			defer warden.Close()
			program := proc.Program{
				Argv: []string{"sh", "-c", escape + test.rest}, Dir: dir, Timeout: test.timeout,
				Stdout: filepath.Join(dir, "out"), Receipt: filepath.Join(dir, "receipt"),
			}
			ending, err := warden.Run(t.Context(), program)
			if receipt, _ := proc.ReadReceipt(program.Receipt); err != nil || receipt != ending {
				t.Fatalf("ending %+v, receipt %+v, error %v", ending, receipt, err)
			}
			if ending.Took = 0; ending != test.want {
				t.Errorf("ended as %+v, not %+v", ending, test.want)
			}
			pid, err := os.ReadFile(filepath.Join(dir, "pid"))
			if _, gone := os.Stat("/proc/" + strings.TrimSpace(string(pid))); err != nil || gone == nil {
				t.Errorf("the child %q is still there (%v)", pid, err)
			}
		})
	}
}

func TestWardenCapsOutput(t *testing.T) {
	dir := t.TempDir()
	warden, err := proc.StartWarden(filepath.Join(dir, "lock"))
	if err != nil {
		t.Fatal(err)
	}
	defer warden.Close()
	for script, exceeds := range map[string]bool{
		"yes":                            true,
		"yes & yes >&2":                  true,
		"head -c 60000000 /dev/zero; :":  true,
		"head -c 1000000 /dev/zero >&2 ": false,
	} {
		program := proc.Program{
			Argv: []string{"sh", "-c", script}, Dir: dir, Timeout: time.Minute,
			Stdout: filepath.Join(dir, "out"), Stderr: filepath.Join(dir, "err"),
		}
		ending, err := warden.Run(t.Context(), program)
		if err != nil || ending.TimedOut || (ending.Exceeded != "") != exceeds || (ending.Exit != 0) != exceeds {
			t.Errorf("%s ended as %+v, with the error %v", script, ending, err)
		}
		const roomForNote = 200
		size := document.Size(dir)
		if size > proc.MaxOutput+roomForNote {
			t.Errorf("%s left %d bytes", script, size)
		}
	}
}
