package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
)

// SessionDir returns the folder in which an agent keeps the sessions that go by a name. It belongs to no
// workspace, since a session goes on in whichever is free.
func SessionDir(repo *git.Repo, name string) string {
	sum := sha256.Sum256([]byte(repo.CommonDir + "\x00" + name))
	return filepath.Join(sandbox.Real(cacheDir(sessionsCache)), fmt.Sprintf("%x", sum[:8]))
}

// LoginLock returns the file that is locked while an agent's login is brought up to date.
func LoginLock() string { return filepath.Join(cacheDir(sessionsCache), "login.lock") }

// removeOldSessions removes the sessions that nobody has gone on with.
func removeOldSessions() {
	entries, _ := os.ReadDir(cacheDir(sessionsCache)) // there may be none
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && entry.IsDir() && time.Since(info.ModTime()) > unusedFor {
			_ = removeAll(filepath.Join(cacheDir(sessionsCache), entry.Name())) // the next tidying tries again
		}
	}
}
