package stack

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tree is a project's tracked files.
type tree struct {
	fsys    fs.FS
	tracked map[string]bool
	own     []string // without fixtures and other people's code
}

var foreignFolders = []string{
	"node_modules", "vendor", "third_party", "site-packages", "testdata", "test-data", "test_data",
	"fixture", "fixtures", "__fixtures__", "__mocks__", "template", "templates", "resources",
}

func newTree(fsys fs.FS, files []string) *tree {
	t := &tree{fsys: fsys, tracked: make(map[string]bool, len(files))}
	for _, file := range files {
		t.tracked[file] = true
		if !strings.HasPrefix(file, ".") && !under(file, foreignFolders...) {
			t.own = append(t.own, file)
		}
	}
	return t
}

// has reports whether any of the files is tracked.
func (t *tree) has(files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return t.tracked[file] })
}

const readLimit = 4 << 20

// read returns the start of a tracked file. A file that cannot be read is no evidence, so it is "".
func (t *tree) read(file string) string {
	if !t.tracked[file] {
		return ""
	}
	f, err := t.fsys.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	content, _ := io.ReadAll(io.LimitReader(f, readLimit))
	return strings.TrimPrefix(string(content), "\ufeff")
}

func (t *tree) count(extensions ...string) int {
	n := 0
	for _, file := range t.own {
		if slices.Contains(extensions, path.Ext(file)) {
			n++
		}
	}
	return n
}

// under reports whether file is at any depth in a folder with one of the names.
func under(file string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(folders, folder) {
			return true
		}
	}
	return false
}

// pattern compiles expression on first use, to keep start-up fast.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// captures returns the groups that took part in each match of re.
func captures(re *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range re.FindAllStringSubmatch(text, -1) {
		found = append(found, slices.DeleteFunc(match[1:], func(group string) bool { return group == "" })...)
	}
	return found
}
