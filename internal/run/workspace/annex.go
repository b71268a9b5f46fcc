package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"sluice/internal/base/proc"
)

// Annex is where a server runs beside a workspace's job: under a warden of its own, with an empty folder.
type Annex struct {
	*proc.Warden
	// Dir is for the server to write to. Log and ProbeLog name files for its output and its health check's.
	Dir, Log, ProbeLog string
}

// OpenAnnex waits until an earlier server of that name has ended, and removes what it left.
func (w *Workspace) OpenAnnex(name string) (*Annex, error) {
	dir := filepath.Join(w.Private("services"), name)
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	warden, err := proc.StartWarden(dir + ".lock")
	if err != nil {
		return nil, err
	}
	if err := empty(dir); err != nil {
		return nil, errors.Join(err, warden.Close())
	}
	return &Annex{Warden: warden, Dir: dir, Log: dir + ".log", ProbeLog: dir + ".probe.log"}, nil
}

// Close ends the warden, and removes the server's data and its logs, which may hold secrets.
func (a *Annex) Close() {
	_ = a.Warden.Close() // it has nothing left to report
	for _, name := range []string{a.Dir, a.Log, a.ProbeLog} {
		_ = removeAll(name) // the next server's start tries again
	}
}
