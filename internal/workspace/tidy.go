package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sluice/internal/document"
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

// slots returns every workspace, the longest unused first.
func slots() []slot {
	var found []slot
	origins, _ := fs.Glob(os.DirFS(Home()), "*/*-[0-9]*/"+originFile) // the pattern is valid
	for _, origin := range origins {
		origin = filepath.Join(Home(), origin)
		info, statErr := os.Stat(origin)
		repo, err := os.ReadFile(origin)
		if err == nil && statErr == nil {
			_, err = os.Stat(string(repo))
			dir := filepath.Dir(origin)
			found = append(found, slot{dir, info.ModTime(), document.Size(dir), errors.Is(err, fs.ErrNotExist)})
		}
	}
	slices.SortFunc(found, func(a, b slot) int { return a.used.Compare(b.used) })
	return found
}

// Measure returns the footprint and removes nothing.
func Measure() Footprint { return footprint(slots()) }

func footprint(all []slot) Footprint {
	f := Footprint{Dir: Home(), Workspaces: len(all), CacheBytes: document.Size(filepath.Dir(cacheDir(ForAgents)))}
	for _, s := range all {
		f.Bytes += s.bytes
	}
	return f
}

// Tidy removes the workspaces of repositories that are gone and those long unused; then others,
// and last the build caches, until what is left fits in limit bytes. It never removes a workspace
// that is in use, nor one with work that has not been stored unless its repository is long gone.
func Tidy(limit int64) Footprint {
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
		due := s.orphaned && old || !unfinished && (s.orphaned || old || f.Bytes+f.CacheBytes > limit)
		// The bulk goes first, so that a removal that is cut off still has its origin.
		if due && errors.Join(removeAll(filepath.Join(s.dir, "work")), removeAll(s.dir)) == nil {
			f.Workspaces, f.Bytes, f.Freed = f.Workspaces-1, f.Bytes-s.bytes, f.Freed+s.bytes
		}
		_ = lock.Close()
		if s.orphaned && !slices.ContainsFunc(all, func(other slot) bool { return filepath.Dir(other.dir) == filepath.Dir(s.dir) && isFolder(other.dir) }) {
			_ = os.RemoveAll(filepath.Dir(s.dir)) // only lock files are left
		}
	}
	if f.Bytes+f.CacheBytes > limit && !inUse && removeAll(filepath.Dir(cacheDir(ForAgents))) == nil {
		f.CacheBytes, f.Freed = 0, f.Freed+f.CacheBytes
	}
	return f
}

// TidyIfDue is Tidy after a run. Measuring costs a moment, so after a short run, which cannot have
// added much, it is done only once an hour.
func TidyIfDue(limit int64, took time.Duration) {
	stamp := filepath.Join(Home(), "tidied")
	info, err := os.Stat(stamp)
	due := took > 30*time.Second || err == nil && time.Since(info.ModTime()) > time.Hour
	if due {
		Tidy(limit)
	}
	if due || err != nil {
		_ = os.WriteFile(stamp, []byte(time.Now().String()), 0o600) // fails if no workspace was ever made
	}
}
