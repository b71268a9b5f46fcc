package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Policy says what a program may read and write. Its paths are real ones, and each covers all below it.
type Policy struct {
	// Writable is all that it may write to.
	Writable []string `json:"writable"`
	// Unreadable is what it may not read, and Readable the exceptions. Of those that cover a path the
	// longest decides, and between equals Unreadable does.
	Unreadable []string `json:"unreadable"`
	Readable   []string `json:"readable"`
	// AttachDir, if set, is a writable folder that holds the sockets which JVMs want to have in /tmp.
	AttachDir string `json:"attachDir,omitempty"`
}

// CanWrite reports whether a path may be written to.
func (p Policy) CanWrite(path string) bool { return WithinAny(path, p.Writable) }

// CanRead reports whether a path may be read.
func (p Policy) CanRead(path string) bool {
	closed := longestAbove(path, p.Unreadable)
	return closed == 0 || longestAbove(path, p.Readable) > closed
}

// Open makes paths readable, even those that Unreadable names themselves.
func (p *Policy) Open(paths ...string) {
	p.Unreadable = slices.DeleteFunc(p.Unreadable, func(closed string) bool { return slices.Contains(paths, closed) })
	p.Readable = append(p.Readable, paths...)
}

// Allow makes paths readable and writable.
func (p *Policy) Allow(paths ...string) {
	p.Open(paths...)
	p.Writable = append(p.Writable, paths...)
}

// longestAbove returns the length of the longest folder that holds a path, or 0.
func longestAbove(path string, dirs []string) int {
	longest := 0
	for _, dir := range dirs {
		if Within(path, dir) {
			longest = max(longest, len(dir))
		}
	}
	return longest
}

func (p Policy) leadsToUnreadable(dir string) bool {
	return slices.ContainsFunc(p.Unreadable, func(closed string) bool { return Within(closed, dir) })
}

// ReadGrants returns paths that cover all that exists and may be read, and nothing else. It is for
// Landlock, which only grants. A folder on the way to something unreadable gives way to its other
// entries, so what appears in it later stays closed.
func (p Policy) ReadGrants() []string {
	const root = string(filepath.Separator)
	return p.grantsBelow(nil, root, slices.Concat(p.Unreadable, p.Readable))
}

// grantsBelow adds the grants for a path. rules holds the policy's paths at or below it.
func (p Policy) grantsBelow(grants []string, path string, rules []string) []string {
	readable := p.CanRead(path)
	if readable && !p.leadsToUnreadable(path) {
		return append(grants, path)
	}
	onTheWay := map[string][]string{}
	for _, rule := range rules {
		if rule != path {
			name, _, _ := strings.Cut(strings.TrimPrefix(rule[len(path):], "/"), "/")
			onTheWay[name] = append(onTheWay[name], rule)
		}
	}
	if readable {
		entries, _ := os.ReadDir(path) // what cannot be listed is not granted
		for _, entry := range entries {
			// A link needs no grant: what counts is where it leads.
			if onTheWay[entry.Name()] == nil && entry.Type()&os.ModeSymlink == 0 {
				grants = append(grants, filepath.Join(path, entry.Name()))
			}
		}
	}
	for name, below := range onTheWay {
		// A rule's path had no link when it was made. One that has appeared since must not be followed.
		info, err := os.Lstat(filepath.Join(path, name))
		if err == nil && info.Mode()&os.ModeSymlink == 0 {
			grants = p.grantsBelow(grants, filepath.Join(path, name), below)
		}
	}
	return grants
}
