//go:build unix

package sandbox_test

import (
	"os"
	"strings"
	"testing"

	"sluice/internal/base/sandbox"
)

func TestDenied(t *testing.T) {
	home := sandbox.Real(t.TempDir())
	t.Setenv("HOME", home)
	if err := os.Mkdir(home+"/data", 0o755); err != nil {
		t.Fatal(err)
	}
	policy := sandbox.Policy{Writable: []string{home + "/allowed"}}
	for output, want := range map[string]string{
		"sh: 1: cannot create ~/data/file: Permission denied":                 "~/data",
		"touch: cannot touch '~/my data/file': Permission denied":             "~/my data",
		"mkdir: cannot create directory ‘~/data/new’: Permission denied":      "~/data",
		`{"output":"/bin/bash: line 1: ~/data/file: Permission denied\n"}`:    "~/data",
		"PermissionError: [Errno 13] Permission denied: '~/.history'":         "~/.history",
		"failed to open `~/data/lock`\n\nCaused by:\n  Permission denied":     "~/data",
		"open ~/data/a: permission denied\nopen ~/other/b: permission denied": "~/data,~/other",
		"open ~/allowed/file: permission denied":                              "",
		"git@example.com: Permission denied (publickey).":                     "",
		"wrote ~/data/file\nexpected 'EACCES'":                                "",
		"at save (~/data/lib.js:3:9) { code: 'EACCES' }":                      "",
		"File \"~/data/lib.py\", line 3\nPermissionError: Permission denied":  "",
		"cannot open ~/data/file: No such file or directory":                  "",
	} {
		got := strings.Join(policy.Denied(strings.ReplaceAll(output, "~", home), nil).Writes, ",")
		if got = strings.ReplaceAll(got, home, "~"); got != want {
			t.Errorf("%s\ngives %q, want %q", output, got, want)
		}
	}
}
