//go:build unix

package sandbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/sandbox"
)

// newHome returns an empty home folder with the given files, each of which holds its own name.
func newHome(t *testing.T, files ...string) string {
	t.Helper()
	home := sandbox.Real(t.TempDir())
	t.Setenv("HOME", home)
	for _, file := range files {
		write(t, filepath.Join(home, file), file)
	}
	return home
}

func write(t *testing.T, file, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

func read(file string) string {
	content, _ := os.ReadFile(file)
	return string(content)
}

func TestGrantsCoverWhatMayBeRead(t *testing.T) {
	files := map[string]bool{
		"notes": true, ".ssh/key": false, ".ssh/known_hosts": true, ".ssh-notes": true, ".config/gh/hosts": false,
		".config/tool/rc": true, "repo/.env": false, "repo/.git/objects/a": true, "repo/.git/sluice/log": false,
	}
	home := newHome(t)
	for file := range files {
		write(t, filepath.Join(home, file), "")
	}
	if err := os.Symlink(home+"/.ssh", home+"/link"); err != nil {
		t.Fatal(err)
	}
	policy := sandbox.Policy{
		Unreadable: []string{home + "/.ssh", home + "/.config/gh", home + "/repo", home + "/repo/.git"},
		Readable:   []string{home, home + "/.ssh/known_hosts", home + "/repo/.git/objects"},
	}
	grants := policy.ReadGrants()
	for file, want := range files {
		path := filepath.Join(home, file)
		if policy.CanRead(path) != want || sandbox.WithinAny(path, grants) != want {
			t.Errorf("%s: readable should be %t, and the grants are %q", file, want, grants)
		}
	}
	if slices.Contains(grants, home+"/link") {
		t.Error("a link to a closed folder is granted")
	}
}

func TestSeatbeltLetsTheLongestPathDecide(t *testing.T) {
	policy := sandbox.Policy{Unreadable: []string{"/a/b/c", "/a"}, Readable: []string{"/a/b"}}
	argv := policy.SeatbeltArgv([]string{"true"})
	got := strings.Join(argv[1:7], " ")
	if got != "-D P0=/a -D P1=/a/b -D P2=/a/b/c" {
		t.Errorf("the parameters are %s", got)
	}
	profile := argv[len(argv)-2]
	for _, rule := range []string{
		`(deny file-read-data (subpath (param "P0")))`,
		`(allow file-read-data (subpath (param "P1")))`,
		`(deny file-read-data (subpath (param "P2")))`,
	} {
		_, rest, found := strings.Cut(profile, rule)
		if !found {
			t.Fatalf("%s is missing or out of order in\n%s", rule, argv[len(argv)-2])
		}
		profile = rest
	}
}

func TestLocate(t *testing.T) {
	home := newHome(t, ".config/a", ".config/b", "moved/a", "one", "two")
	t.Setenv("XDG_CONFIG_HOME", home+"/moved")
	t.Setenv("LIST", home+"/one:"+home+"/two")
	t.Setenv("WHOLE", home)
	for place, want := range map[string]string{
		"$XDG_CONFIG_HOME/{a,b,c}": "~/moved/a ~/.config/a ~/.config/b",
		"$LIST":                    "~/one ~/two",
		"$WHOLE":                   "",
		"$NOT_SET/one":             "",
	} {
		got := strings.ReplaceAll(strings.Join(sandbox.Locate(place), " "), home, "~")
		if got != want {
			t.Errorf("%s gives %q, want %q", place, got, want)
		}
	}
}

func TestDeniedReads(t *testing.T) {
	home := newHome(t, ".ssh/key", "notes")
	policy := sandbox.Policy{Unreadable: []string{home + "/.ssh"}}
	for output, want := range map[string]string{
		"cat: HOME/.ssh/key: Permission denied":                          "/.ssh/key",
		"grep: .ssh/key: Permission denied":                              "/.ssh/key",
		"cannot load ~/.ssh/key: permission denied":                      "/.ssh/key",
		"Error: EACCES: permission denied, open 'HOME/.ssh/key'":         "/.ssh/key",
		"sh: 1: cannot create HOME/.ssh/key: Permission denied":          "",
		"cat: HOME/notes: Permission denied":                             "",
		"cat: HOME/.ssh/key: Is a directory\nssh: Connection timed out.": "",
	} {
		got := strings.Join(policy.Denied(strings.ReplaceAll(output, "HOME", home), nil).Reads, ",")
		if strings.TrimPrefix(got, home) != want {
			t.Errorf("%s\ngives %q, want %q", output, got, want)
		}
	}
}

func TestRegistryLogins(t *testing.T) {
	netrc := newHome(t) + "/.netrc"
	t.Setenv("GOPRIVATE", "*.corp.example,github.com/corp")
	write(t, netrc, `machine go.corp.example login a password "b c"
		# machine old.corp.example login a password b
		machine github.com login a password b
		machine mail.example login a password b
		machine pypi.example login d password e
		default login a password b`)
	got := strings.Join(strings.Fields(sandbox.RegistryLogins(netrc, "pip install -i https://pypi.example/ .")), " ")
	want := `machine go.corp.example login a password "b c" machine pypi.example login d password e`
	if got != want {
		t.Errorf("got %s", got)
	}
}
