// Package sandbox confines the writes of agents and of the commands that run their code, and keeps
// secrets out of their environment. It does not restrict reading or the network.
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

// Policy lists the files and folders that a program may write to. All else is read-only.
type Policy struct {
	Writable []string `json:"writable"`
}

// Allows reports whether a path may be written to.
func (p Policy) Allows(path string) bool {
	return slices.ContainsFunc(p.Writable, func(dir string) bool { return Within(path, dir) })
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// Real returns a path without links, and with a leading ~ expanded. It need not exist.
func Real(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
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
		case slices.ContainsFunc(never, func(dir string) bool { return Within(path, dir) }):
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
