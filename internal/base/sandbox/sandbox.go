// Package sandbox confines what agents, and the commands that run their code, read and write. It keeps
// secrets out of their environment, and gives them views of the user's package stores. It does not
// restrict the network.
package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Mechanism is what enforces a Policy.
type Mechanism string

// Mechanisms.
const (
	None     Mechanism = "none"
	Landlock Mechanism = "Landlock"
	Seatbelt Mechanism = "Seatbelt"
)

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// WithinAny reports whether a path is, or lies below, one of the folders.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// Real returns a path without links, and with a leading ~ expanded. It need not exist.
func Real(path string) string {
	path = filepath.Clean(fromHome(path))
	parent := filepath.Dir(path)
	// Most paths asked about are missing, and resolving looks at every folder on the way before it finds that out.
	if exists(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	if parent == path {
		return path
	}
	return filepath.Join(Real(parent), filepath.Base(path))
}

func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// Except returns real paths that cover what exists of the given ones, but nothing of never. A
// folder that holds something forbidden gives way to its other entries, since a grant cannot have holes.
func Except(paths, never []string) []string {
	var allowed []string
	for _, path := range paths {
		path = Real(path)
		switch {
		case WithinAny(path, never):
		case slices.ContainsFunc(never, func(dir string) bool { return Within(dir, path) }):
			entries, _ := os.ReadDir(path) // what cannot be listed is not granted
			var inside []string
			for _, entry := range entries {
				if entry.Type()&os.ModeSymlink == 0 {
					inside = append(inside, filepath.Join(path, entry.Name()))
				}
			}
			allowed = append(allowed, Except(inside, never)...)
		default:
			allowed = append(allowed, path)
		}
	}
	return allowed
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
