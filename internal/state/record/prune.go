package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// KeptBytes is how much of agents' raw output and of cached test results a repository keeps.
const KeptBytes = 512 << 20

// CacheDir returns the folder with the results of test and check commands.
func (s *Store) CacheDir() string { return filepath.Join(s.Dir, "cache") }

// Prune removes the oldest raw outputs and cached results until the rest fit in limit bytes, and
// returns the bytes freed. Records, prompts and replies stay, as does the output of a call that
// has no stored result yet.
func (s *Store) Prune(limit int64) (freed int64) {
	const block = 4096 // what even a tiny file takes
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	var total int64
	for _, pattern := range []string{"cache/*.json", "changes/*/outputs/*.raw", "changes/*/outputs/*.err"} {
		names, _ := fs.Glob(os.DirFS(s.Dir), pattern) // the patterns are valid
		for _, name := range names {
			path := filepath.Join(s.Dir, name)
			info, err := os.Lstat(path)
			if err == nil && info.Size() > 0 {
				files, total = append(files, file{path, info}), total+max(info.Size(), block)
			}
		}
	}
	slices.SortFunc(files, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range files {
		if total <= limit {
			break
		}
		result := strings.TrimSuffix(f.path, filepath.Ext(f.path)) + ".json"
		if _, err := os.Stat(result); err == nil && os.Remove(f.path) == nil {
			total -= max(f.Size(), block)
			freed += f.Size()
		}
	}
	return freed
}
