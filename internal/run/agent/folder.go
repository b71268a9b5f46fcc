package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/sandbox"
)

// folder is one that an agent writes to. In the sandbox the agent gets a view in its place, since it keeps
// its sessions and its login right beside the user's settings.
type folder struct {
	// variable moves it, and usual is that variable's default. Where the variable names a folder that the
	// agent shares with other programs, name is the agent's own entry in that.
	variable, usual, name string
	// logins are the files that hold its tokens.
	logins []string
	// sessions matches the entries that a resumed call needs, and scratch the others that it writes to.
	// A job sees neither of the user's.
	sessions, scratch []string
	// beside names files that lie in the home folder until the variable is set, and then in this one.
	beside []string
}

func (f folder) base() string { return sandbox.Real(cmp.Or(os.Getenv(f.variable), f.usual)) }

// users returns the user's own folder.
func (f folder) users() string { return sandbox.Real(filepath.Join(f.base(), f.name)) }

// in returns the folder that a call uses.
func (f folder) in(home Home) string {
	if home.Dir == "" || sandbox.WithinAny(f.users(), home.Shared) {
		return f.users()
	}
	return filepath.Join(home.Dir, f.variable, f.name)
}

// places returns all that holds the agent's logins and history, for sandbox.Locate.
func (f folder) places() []string {
	users := f.users()
	places := []string{filepath.Join(f.usual, f.name), users}
	for _, name := range f.beside {
		places = append(places, "~/"+name+"{,.backup}")
	}
	for _, login := range f.logins {
		target := sandbox.Real(filepath.Join(users, login))
		if !sandbox.Within(target, users) {
			places = append(places, target)
		}
	}
	return places
}

// view shows the user's files as copies, and their folders as links.
func (f folder) view(home Home) sandbox.View {
	store := sandbox.Store{Name: f.variable, User: f.users(), Own: f.sessions, Scratch: slices.Clone(f.scratch)}
	for _, login := range f.logins {
		store.Scratch = append(store.Scratch, login+"*")
	}
	entries, _ := os.ReadDir(store.User) // the agent may never have run
	for _, entry := range entries {
		if entry.IsDir() {
			store.Packages = append(store.Packages, entry.Name())
		}
	}
	return sandbox.View{Store: store, Dir: f.in(home)}
}

// prepare makes the view ready, and adds to the access what the agent needs to use it.
func (f folder) prepare(home Home, access *Access) error {
	access.Readable = append(access.Readable, f.users())
	if f.in(home) == f.users() {
		access.Readable = append(access.Readable, sandbox.Locate(f.places()...)...)
		return nil
	}
	base, view := filepath.Join(home.Dir, f.variable), f.view(home)
	if f.name != "" {
		others := sandbox.Store{Name: f.variable, User: f.base(), Packages: []string{"*"}, Own: []string{f.name}}
		if err := (sandbox.View{Store: others, Dir: base}).Restore(); err != nil {
			return err
		}
	}
	if err := errors.Join(view.Restore(), f.copyBeside(view.Dir)); err != nil {
		return err
	}
	access.Env = append(access.Env, f.variable+"="+base)
	access.Readable = append(access.Readable, base)
	access.Writable = append(access.Writable, view.Dir)
	access.Unreadable = append(access.Unreadable, view.Withheld()...)
	for _, login := range f.loginsIn(home) {
		if err := login.Begin(); err != nil {
			return err
		}
		access.Logins = append(access.Logins, login)
	}
	return nil
}

func (f folder) copyBeside(dir string) error {
	if os.Getenv(f.variable) != "" {
		return nil
	}
	for _, name := range f.beside {
		content, err := os.ReadFile(sandbox.Real("~/" + name))
		if err == nil {
			file := filepath.Join(dir, name)
			err = errors.Join(os.RemoveAll(file), os.WriteFile(file, content, 0o600))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("copy the agent's settings: %w", err)
		}
	}
	return nil
}

func (f folder) loginsIn(home Home) []sandbox.Login {
	var logins []sandbox.Login
	for _, name := range f.logins {
		logins = append(logins, sandbox.Login{
			User: filepath.Join(f.users(), name), Folder: f.in(home), Copy: name,
			Agreed: filepath.Join(home.Dir, f.variable+"-"+name), Lock: home.Lock,
		})
	}
	return logins
}

// clear carries refreshed logins to the user, and then leaves nothing in the view but its sessions.
func (f folder) clear(home Home) error {
	if _, err := os.Stat(f.in(home)); err != nil || f.in(home) == f.users() {
		return nil //nolint:nilerr // there is no view
	}
	for _, login := range f.loginsIn(home) {
		if err := login.End(); err != nil {
			return err
		}
	}
	return sandbox.View{Store: sandbox.Store{Name: f.variable, Own: f.sessions}, Dir: f.in(home)}.Restore()
}
