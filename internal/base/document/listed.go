package document

import (
	"os"
	"path"
	"sync"
)

// Listed is a Folder that reads each folder's names once, for the commands that ask after
// thousands of files and write none meanwhile.
type Listed struct {
	Folder
	mu    sync.Mutex
	names map[string]map[string]bool
}

// Exists reports whether there is a file or a folder at a path, in that letter case, as git would.
func (l *Listed) Exists(name string) bool {
	dir, base := path.Split(name)
	if base == "" || base == "." || base == ".." {
		return l.Folder.Exists(name)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.names[dir] == nil {
		if l.names == nil {
			l.names = map[string]map[string]bool{}
		}
		entries, _ := os.ReadDir(l.path(dir)) // what is no folder holds nothing
		l.names[dir] = make(map[string]bool, len(entries))
		for _, entry := range entries {
			l.names[dir][entry.Name()] = true
		}
	}
	return l.names[dir][base]
}
