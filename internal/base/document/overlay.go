package document

import (
	"io/fs"
	"slices"
	"strings"
)

// Overlay is a Source as it would be with some files written. A nil content removes the file.
type Overlay struct {
	Under Source
	Files map[string][]byte
}

// ReadFile returns a file's content, or fs.ErrNotExist.
func (o Overlay) ReadFile(name string) ([]byte, error) {
	content, written := o.Files[name]
	switch {
	case !written:
		return o.Under.ReadFile(name)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return content, nil
}

// Exists reports whether there is a file at a path, or a folder underneath.
func (o Overlay) Exists(name string) bool {
	if content, written := o.Files[name]; written {
		return content != nil
	}
	return o.Under.Exists(name)
}

// List returns the files under dir at any depth, sorted.
func (o Overlay) List(dir string) ([]string, error) {
	names, err := o.Under.List(dir)
	names = slices.DeleteFunc(names, func(name string) bool { _, written := o.Files[name]; return written })
	for name, content := range o.Files {
		if content != nil && (dir == "." || strings.HasPrefix(name, dir+"/")) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}
