//go:build unix

package sandbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sluice/internal/base/sandbox"
)

func newView(t *testing.T) sandbox.View {
	t.Helper()
	home := newHome(t, "store/index", "store/packages/a/code", "store/logs/old", "store/key")
	view := sandbox.View{
		Store: sandbox.Store{User: home + "/store", Packages: []string{"packages/*"}, Scratch: []string{"logs"}},
		Dir:   home + "/view", Layers: []string{home + "/layer"},
		Policy: sandbox.Policy{Unreadable: []string{home + "/store/key"}},
	}
	restore(t, view)
	return view
}

func restore(t *testing.T, view sandbox.View) {
	t.Helper()
	if err := view.Restore(); err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	for name, content := range want {
		got := read(filepath.Join(dir, name))
		if got != content {
			t.Errorf("%s holds %q, want %q", name, got, content)
		}
	}
}

func TestRestoreUndoesWhatAJobDid(t *testing.T) {
	for name, job := range map[string]func(t *testing.T, dir string) error{
		"nothing": func(*testing.T, string) error { return nil },
		"an edit that keeps the size and the time": func(t *testing.T, dir string) error {
			info, err := os.Stat(dir + "/index")
			write(t, dir+"/index", "STORE/INDEX")
			return errors.Join(err, os.Chtimes(dir+"/index", info.ModTime(), info.ModTime()))
		},
		"a replaced package": func(t *testing.T, dir string) error {
			err := os.Remove(dir + "/packages/a")
			write(t, dir+"/packages/a/code", "altered")
			return err
		},
		"a new, read-only package": func(t *testing.T, dir string) error {
			write(t, dir+"/packages/b/code", "altered")
			return os.Chmod(dir+"/packages/b", 0o500)
		},
		"a link to the user's folder": func(_ *testing.T, dir string) error {
			return errors.Join(os.RemoveAll(dir+"/packages"), os.Symlink("../store/packages", dir+"/packages"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			view := newView(t)
			if err := job(t, view.Dir); err != nil {
				t.Fatal(err)
			}
			restore(t, view)
			want := map[string]string{"index": "store/index", "packages/a/code": "store/packages/a/code"}
			wantFiles(t, view.User, want)
			wantFiles(t, view.Dir, want)
			wantFiles(t, view.Dir, map[string]string{"packages/b/code": "", "logs/old": "", "key": ""})
		})
	}
}

func TestKeepTakesDownloadsAndNoChangeToAPackage(t *testing.T) {
	view := newView(t)
	later := time.Now().Add(time.Hour)
	write(t, view.Dir+"/index", "newer")
	write(t, view.Dir+"/logs/new", "log")
	write(t, view.Dir+"/packages/b/code", "fetched")
	err := errors.Join(
		os.Chtimes(view.Dir+"/index", later, later),
		os.Symlink(view.Dir+"/packages/b", view.Dir+"/latest"),
		os.Link(view.Dir+"/packages/b/code", view.Dir+"-installed"),
		os.Remove(view.Dir+"/packages/a"),
	)
	write(t, view.Dir+"/packages/a/code", "altered")
	if err := errors.Join(err, view.Keep(view.Layers[0])); err != nil {
		t.Fatal(err)
	}

	write(t, view.Dir+"-installed", "altered")
	view.Dir += "-other"
	restore(t, view)
	wantFiles(t, view.Dir, map[string]string{
		"index": "newer", "latest/code": "fetched", "packages/a/code": "store/packages/a/code", "logs/new": "",
	})
	wantFiles(t, view.User, map[string]string{"index": "store/index", "packages/b/code": ""})
}
