package git

import (
	"os"
	"path/filepath"
	"strings"
)

// LinkedCheckouts returns the folders of the repository's linked worktrees. It starts no git, since every job asks.
func (r *Repo) LinkedCheckouts() []string {
	var dirs []string
	notes := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := os.ReadDir(notes) // most repositories have none
	for _, entry := range entries {
		for _, dotGit := range pathsIn(filepath.Join(notes, entry.Name()), "gitdir") {
			dirs = append(dirs, filepath.Dir(dotGit))
		}
	}
	return dirs
}

// ObjectDirs returns the folder of the repository's objects, and those that it borrows from.
func (r *Repo) ObjectDirs() []string {
	objects := filepath.Join(r.CommonDir, "objects")
	return append(pathsIn(objects, "info/alternates"), objects)
}

// pathsIn returns the paths that one of git's files lists. A relative one starts from dir.
func pathsIn(dir, file string) []string {
	content, _ := os.ReadFile(filepath.Join(dir, file)) // a missing file lists none
	var paths []string
	for line := range strings.Lines(string(content)) {
		path := strings.TrimRight(line, "\r\n")
		switch {
		case path == "" || path[0] == '#':
		case filepath.IsAbs(path):
			paths = append(paths, path)
		default:
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	return paths
}
