package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/finding"
)

// Git's lock files do not say who holds them, and a live git may hold one for any time. So Sluice notes each
// write before it starts it, and removes a lock only if a note of a dead process accounts for it.

// lockPatience is how long Sluice waits for another git to let go of a lock.
const lockPatience = 3 * time.Second

// awaitUnlocked reports whether a lock file is gone, or goes soon.
func awaitUnlocked(lock string) bool {
	for begun := time.Now(); time.Since(begun) < lockPatience; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Lstat(lock); err != nil {
			return true
		}
	}
	return false
}

func lockedError(lock string) error {
	return finding.New("git_locked", "another git holds "+lock,
		"let it finish and run this again; if no git is running, remove that file")
}

// removeOwnLocks removes the locks that a killed git of Sluice's left. It takes the commit that this git was to
// write into each, and when it was started. If any lock is not its doing, another git is at work and all stay.
func removeOwnLocks(locks map[string]ID, started time.Time) {
	var found []string
	for lock, commit := range locks {
		info, statErr := os.Lstat(lock)
		content, err := os.ReadFile(lock)
		if statErr != nil || err != nil {
			continue
		}
		written := ID(strings.TrimSpace(string(content)))
		delay := info.ModTime().Sub(started)
		own := written == "" && delay < lockPatience || written != "" && written == commit
		if delay < 0 || !own {
			return
		}
		found = append(found, lock)
	}
	for _, lock := range found {
		if !awaitUnlocked(lock) { // that git may have outlived its Sluice, and be about to finish
			_ = os.Remove(lock) // git reports a lock that stays
		}
	}
}

// refNote is a file that names the ref which this process is writing. It is locked while the process lives.
type refNote struct {
	mu    sync.Mutex
	file  *os.File
	alive *flock.Flock
}

func (r *Repo) refNotesDir() string { return filepath.Join(r.CommonDir, "sluice", "writing-refs") }

// while notes a write of a ref for as long as write runs.
func (n *refNote) while(dir, ref string, commit ID, write func() error) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	err := n.open(dir)
	if err == nil {
		_, err = n.file.WriteAt(fmt.Appendln(nil, ref, commit), 0)
	}
	if err != nil {
		return fmt.Errorf("note the update of %s: %w", ref, err)
	}
	return errors.Join(write(), n.file.Truncate(0))
}

func (n *refNote) open(dir string) (err error) {
	if n.file != nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("make the folder for notes of ref updates: %w", err)
	}
	if n.file, err = os.CreateTemp(dir, "*.note"); err != nil {
		return fmt.Errorf("note a ref update: %w", err)
	}
	n.alive = flock.New(n.file.Name() + ".alive")
	return n.alive.Lock()
}

func (n *refNote) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.file != nil {
		// What stays of these is cleared like the note of a dead process.
		_ = errors.Join(n.file.Close(), os.Remove(n.file.Name()), n.alive.Close(), os.Remove(n.alive.Path()))
		n.file = nil
	}
}

// clearDeadWrites removes the ref locks that were left when Sluice was killed together with its git.
func (r *Repo) clearDeadWrites() {
	entries, _ := os.ReadDir(r.refNotesDir()) // there is none before the first write
	for _, entry := range entries {
		note := filepath.Join(r.refNotesDir(), entry.Name())
		info, err := entry.Info()
		// A process makes its note a moment before it locks it.
		if err != nil || filepath.Ext(note) != ".note" || info.Size() == 0 && time.Since(info.ModTime()) < time.Hour {
			continue
		}
		alive := flock.New(note + ".alive")
		if dead, _ := alive.TryLock(); dead { // in doubt it counts as alive
			content, _ := os.ReadFile(note)
			if ref, commit, named := strings.Cut(strings.TrimSuffix(string(content), "\n"), " "); named {
				removeOwnLocks(map[string]ID{filepath.Join(r.CommonDir, ref+".lock"): ID(commit)}, info.ModTime())
			}
			_ = errors.Join(os.Remove(note), os.Remove(alive.Path())) // the next Sluice tries again
		}
		_ = alive.Close()
	}
}
