package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/document"
)

// unusedFor is how long a workspace is kept without being used.
const unusedFor = 14 * 24 * time.Hour

// Footprint is the room that all repositories' workspaces take.
type Footprint struct {
	Dir        string `json:"dir"`
	Workspaces int    `json:"workspaces"`
	Bytes      int64  `json:"bytes"`
	CacheBytes int64  `json:"cacheBytes"`
	// Freed is how much was just removed.
	Freed int64 `json:"freed"`
}

type slot struct {
	dir   string
	used  time.Time
	bytes int64
	// orphaned says that its repository is gone.
	orphaned bool
}

// isLeftBehind reports whether it lies where an earlier version kept workspaces.
func (s slot) isLeftBehind() bool { return filepath.Dir(filepath.Dir(s.dir)) != Home() }

// Patterns for the names of what Sluice makes in a pool.
const (
	slotName     = `(` + string(ForAgents) + `|` + string(CleanRooms) + `)-[1-9]\d*`
	leftoverName = slotName + `\.lock|release\.[0-9a-f]{8}(\.ready)?`
)

func isNamed(name, pattern string) bool {
	return regexp.MustCompile(`^(` + pattern + `)$`).MatchString(name)
}

// readSlot returns a folder as a workspace, if Sluice made it. The home may hold the user's own folders, so a
// likely name is not enough: its pool must be named by the hash of its origin.
func readSlot(dir string) (_ slot, own bool) {
	if !isNamed(filepath.Base(dir), slotName) || !isFolder(dir) {
		return slot{}, false
	}
	repo, err := document.Folder(dir).ReadFile(originFile)
	if err != nil || poolName(string(repo)) != filepath.Base(filepath.Dir(dir)) {
		return slot{}, false
	}
	info, err := os.Stat(filepath.Join(dir, originFile))
	if err != nil {
		return slot{}, false
	}
	_, err = os.Stat(string(repo))
	return slot{dir, info.ModTime(), document.Size(dir), errors.Is(err, fs.ErrNotExist)}, true
}

// slots returns every workspace, the longest unused first.
func slots() []slot {
	var found []slot
	for _, home := range homes() {
		// A slot's lock is made before the slot, and outlasts it.
		locks, _ := fs.Glob(os.DirFS(home), "*/*-[0-9]*.lock") // the pattern is valid
		for _, lock := range locks {
			s, own := readSlot(filepath.Join(home, strings.TrimSuffix(lock, ".lock")))
			if own {
				found = append(found, s)
			}
		}
	}
	slices.SortFunc(found, func(a, b slot) int { return a.used.Compare(b.used) })
	return found
}

// Measure returns the footprint and removes nothing.
func Measure() Footprint { return footprint(slots()) }

func footprint(all []slot) Footprint {
	f := Footprint{Dir: Home(), Workspaces: len(all)}
	for _, dir := range cacheDirs() {
		f.CacheBytes += document.Size(dir)
	}
	for _, s := range all {
		f.Bytes += s.bytes
	}
	return f
}

// Tidy removes the workspaces of repositories that are gone and those long unused; then others,
// and last the build caches, until what is left fits in limit bytes. It never removes a workspace
// that is in use, nor one with work that has not been stored unless its repository is long gone.
func Tidy(limit int64) Footprint {
	removeOldSessions()
	all := slots()
	f, inUse := footprint(all), false
	for _, s := range all {
		lock := slotLock(s.dir)
		if locked, _ := lock.TryLock(); !locked {
			inUse = true
			continue
		}
		_, err := os.Stat(filepath.Join(s.dir, unfinishedFile))
		unfinished, old := err == nil, time.Since(s.used) > unusedFor
		// A repository that seems gone may be on a disk that is not mounted, so its work is given time.
		isUnwanted := s.orphaned || old || s.isLeftBehind() || f.Bytes+f.CacheBytes > limit
		due := s.orphaned && old || !unfinished && isUnwanted
		// The bulk goes first, so that a removal that is cut off still has its origin.
		if due && errors.Join(removeAll(filepath.Join(s.dir, "work")), removeAll(s.dir)) == nil {
			f.Workspaces, f.Bytes, f.Freed = f.Workspaces-1, f.Bytes-s.bytes, f.Freed+s.bytes
		}
		_ = lock.Close()
		pool := filepath.Dir(s.dir)
		remains := func(other slot) bool { return filepath.Dir(other.dir) == pool && isFolder(other.dir) }
		if (s.orphaned || s.isLeftBehind()) && !slices.ContainsFunc(all, remains) {
			removePool(pool)
		}
	}
	if f.Bytes+f.CacheBytes > limit && !inUse && removeCaches() == nil {
		f.CacheBytes, f.Freed = 0, f.Freed+f.CacheBytes
	}
	return f
}

// removePool removes what Sluice has left in a pool without workspaces, and the pool if that was all.
func removePool(pool string) {
	entries, _ := os.ReadDir(pool) // what cannot be read stays
	for _, entry := range entries {
		if isNamed(entry.Name(), leftoverName) {
			_ = removeAll(filepath.Join(pool, entry.Name())) // it takes little room
		}
	}
	// The downloads serve on if the repository has a pool in the present home. They go with the caches at the latest.
	if filepath.Dir(pool) == Home() || !isFolder(filepath.Join(Home(), filepath.Base(pool))) {
		_ = removeAll(filepath.Join(cacheDir(downloadsCache), filepath.Base(pool)))
	}
	if isFolder(pool) {
		_ = os.Remove(pool) // fails if it holds something of the user's
	}
}

// cacheDirs returns the build caches that there are. A link in the place of one is the user's.
func cacheDirs() []string {
	dirs := []string{
		cacheDir(string(ForAgents)), cacheDir(string(CleanRooms)), cacheDir(downloadsCache), cacheDir(sessionsCache),
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !isFolder(dir) })
}

func removeCaches() (err error) {
	for _, dir := range cacheDirs() {
		err = errors.Join(err, removeAll(dir))
	}
	return err
}

// TidyIfDue is Tidy after a run. Measuring costs a moment, so after a short run, which cannot have
// added much, it is done only once an hour.
func TidyIfDue(limit int64, took time.Duration) {
	stamp := filepath.Join(Home(), ".sluice-tidied")
	info, err := os.Stat(stamp)
	hasMoved := err != nil && exists(filepath.Join(cacheHome(), filepath.Base(stamp)))
	if hasMoved || took > 30*time.Second || err == nil && time.Since(info.ModTime()) > time.Hour {
		Tidy(limit)
		_ = os.Chtimes(stamp, time.Time{}, time.Now()) // a missing one is made below
	}
	// This fails if the stamp is there, or no workspace was ever made.
	if file, err := os.OpenFile(stamp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
}
