package agent

import (
	"errors"
	"fmt"
	"os"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/sandbox"
)

// Home is where a call has its views of the agent's folders. With the zero value it uses the user's own.
type Home struct {
	Dir string
	// Lock is the file that all calls lock to bring a login up to date.
	Lock string
	// Shared holds what the user has made writable. A folder in there is used as it is.
	Shared []string
}

// Access is what the sandbox must grant to an agent, and keep from it.
type Access struct {
	Env                            []string
	Readable, Unreadable, Writable []string
	Logins                         []sandbox.Login
}

// openLogins opens stores of credentials, with the files that they link to.
func (a *Access) openLogins(places []string) {
	for _, store := range sandbox.Locate(places...) {
		a.Readable = append(append(a.Readable, store), sandbox.LinkedFrom(store)...)
	}
}

// Folders returns the folders and files in which all agents keep the user's logins and history.
func Folders() []string {
	var places []string
	for _, native := range natives {
		places = append(places, native.settings...)
		for _, folder := range native.folders {
			places = append(places, folder.places()...)
		}
	}
	return sandbox.Locate(places...)
}

// Prepare makes the views for the programs that an agent is or names.
func (h Home) Prepare(agent config.Agent) (Access, error) {
	var access Access
	for _, native := range nativesOf(agent) {
		if err := os.MkdirAll(h.Dir, 0o700); err != nil {
			return Access{}, fmt.Errorf("make a folder for the agent's sessions: %w", err)
		}
		if native.adjust != nil {
			native.adjust(agent.Model, &access)
		}
		access.Readable = append(access.Readable, sandbox.Locate(native.settings...)...)
		for _, folder := range native.folders {
			if err := folder.prepare(h, &access); err != nil {
				return Access{}, fmt.Errorf("prepare the agent's folders: %w", err)
			}
		}
	}
	_ = os.Chtimes(h.Dir, time.Time{}, time.Now()) // old sessions are removed; most command agents have none
	return access, nil
}

// Clear hands refreshed logins to the user, and removes all from the views but the sessions.
func (h Home) Clear(agent config.Agent) error {
	var err error
	for _, native := range nativesOf(agent) {
		for _, folder := range native.folders {
			err = errors.Join(err, folder.clear(h))
		}
	}
	return err
}
