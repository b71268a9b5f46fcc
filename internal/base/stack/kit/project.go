package kit

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Project is a project's tracked files.
type Project struct {
	fsys    fs.FS
	tracked map[string]bool
	// Own lists them without fixtures and other people's code.
	Own []string
}

var foreignFolders = []string{
	"node_modules", "vendor", "third_party", "site-packages", "testdata", "test-data", "test_data",
	"fixture", "fixtures", "__fixtures__", "__mocks__", "template", "templates", "resources",
}

// NewProject returns a project of which only some files, slash-separated, are read.
func NewProject(fsys fs.FS, files []string) *Project {
	p := &Project{fsys: fsys, tracked: make(map[string]bool, len(files))}
	for _, file := range files {
		p.tracked[file] = true
		if !strings.HasPrefix(file, ".") && !Under(file, foreignFolders...) {
			p.Own = append(p.Own, file)
		}
	}
	return p
}

// Has reports whether any of the files is tracked.
func (p *Project) Has(files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return p.tracked[file] })
}

const readLimit = 4 << 20

// Read returns the start of a tracked file. A file that cannot be read is no evidence, so it is "".
func (p *Project) Read(file string) string {
	if !p.tracked[file] {
		return ""
	}
	f, err := p.fsys.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	content, _ := io.ReadAll(io.LimitReader(f, readLimit))
	return strings.TrimPrefix(string(content), "\ufeff")
}

// Count returns how many of its own files have one of the extensions.
func (p *Project) Count(extensions ...string) int {
	n := 0
	for _, file := range p.Own {
		if slices.Contains(extensions, path.Ext(file)) {
			n++
		}
	}
	return n
}

// Under reports whether file is at any depth in a folder with one of the names.
func Under(file string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(folders, folder) {
			return true
		}
	}
	return false
}
