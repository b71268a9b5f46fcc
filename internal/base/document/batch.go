package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Batch writes several files of a folder, all or none. The caller keeps other writers out.
type Batch struct {
	Folder Folder
	// Journal names the file that holds the old contents while a write is under way.
	Journal string
	// Checkout is the folder around Folder that links may lead into. Without it they must stay in Folder.
	Checkout Folder
}

type journal struct {
	Version int       `json:"version"`
	Files   []swapped `json:"files"`
}

// swapped is a file's content before and after; nil where there is no file.
type swapped struct {
	Name string `json:"name"`
	Old  []byte `json:"old"`
	New  []byte `json:"new"`
}

// Check refuses what Write cannot do without harm: a name that leads out of the checkout or into .git, also by a
// link; the removal of a link; and different contents for two names of one file.
func (b Batch) Check(files map[string][]byte) error {
	var found finding.List
	names := map[string]string{} // by the file that they lead to
	for _, name := range append(slices.Sorted(maps.Keys(files)), b.Journal) {
		file, err := b.locate(name)
		other, shared := names[file]
		switch {
		case err != nil:
		case files[name] == nil && b.isLink(name):
			err = unsafePath(name, "this is a link, and Sluice removes none", "remove it yourself")
		case shared && !sameContent(files[name], files[other]):
			err = unsafePath(name, "a link makes this the same file as "+other, "make them two files")
		}
		names[file] = name
		for _, fault := range finding.From(err) {
			if !slices.Contains(found, fault) {
				found = append(found, fault)
			}
		}
	}
	return found.Err()
}

func sameContent(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func (b Batch) isLink(name string) bool {
	_, err := os.Readlink(b.Folder.path(name))
	return err == nil
}

// locate returns the path on disk of the file that a name leads to, if a file may be written there.
func (b Batch) locate(name string) (string, error) {
	if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || inGitDir(name) {
		return "", unsafePath(name, "this is no place for a file of the project", "use a plain path inside the project")
	}
	top, dir := b.bounds()
	route, err := top.Route(path.Join(dir, name))
	if err == nil {
		err = top.needPlace(route.File)
	}
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		at, _ := filepath.Rel(dir, fault.File) // both are below top
		return "", fault.At(filepath.ToSlash(at), 0)
	}
	return top.path(route.File), err
}

// bounds returns the folder that links must stay in, and the batch's folder within it.
func (b Batch) bounds() (top Folder, dir string) {
	dir, err := filepath.Rel(string(b.Checkout), string(b.Folder))
	if b.Checkout == "" || err != nil || !filepath.IsLocal(dir) {
		return b.Folder, "."
	}
	return b.Checkout, filepath.ToSlash(dir)
}

// needPlace refuses a file's path at which there is something else, or above which there is a file.
func (f Folder) needPlace(file string) error {
	if info, err := os.Lstat(f.path(file)); err == nil && !info.Mode().IsRegular() {
		return InTheWay(file, file)
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.path(dir)); err == nil && !info.IsDir() {
			return InTheWay(dir, file)
		}
	}
	return nil
}

// Write writes the files, and removes those whose content is nil. If it fails it puts back what
// was there; after a crash, Undo does.
func (b Batch) Write(files map[string][]byte) error {
	if err := b.Check(files); err != nil || len(files) == 0 {
		return err
	}
	if names := slices.Collect(maps.Keys(files)); len(names) == 1 {
		return b.put(names[0], files[names[0]])
	}
	j := journal{Version: 1}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		old, err := b.content(name)
		if err != nil {
			return fmt.Errorf("keep the old content of %s: %w", name, err)
		}
		j.Files = append(j.Files, swapped{name, old, files[name]})
	}
	content, err := json.Marshal(j)
	if err == nil {
		err = b.put(b.Journal, content)
	}
	for i := 0; err == nil && i < len(j.Files); i++ {
		err = b.put(j.Files[i].Name, j.Files[i].New)
	}
	if err != nil {
		return errors.Join(err, b.Undo())
	}
	return b.put(b.Journal, nil)
}

// Undo takes back a write that was cut short. A file that was edited since stays as it is.
func (b Batch) Undo() error {
	content, err := b.content(b.Journal)
	if content == nil {
		return err
	}
	var j journal
	if json.Unmarshal(content, &j) != nil || j.Version != 1 {
		return finding.New("bad_journal", "this Sluice cannot read this record of an unfinished write",
			"restore the files from git, and delete this one").At(b.Journal, 0)
	}
	for _, file := range j.Files {
		place, err := b.locate(file.Name)
		if err != nil {
			return err
		}
		sweep(filepath.Dir(place))
		now, err := b.content(file.Name)
		if err == nil && sameContent(now, file.New) {
			err = b.put(file.Name, file.Old)
		}
		if err != nil {
			return fmt.Errorf("take back the unfinished write of %s: %w", file.Name, err)
		}
	}
	return b.put(b.Journal, nil)
}

// sweep removes the temporary files that a crash left in a folder.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // the folder may not have been made yet
	for _, entry := range entries {
		if isTemp(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func (b Batch) content(name string) ([]byte, error) {
	content, err := b.Folder.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func (b Batch) put(name string, content []byte) error {
	if content != nil {
		return b.Folder.Replace(name, content)
	}
	file, err := b.locate(name)
	if err == nil {
		err = os.Remove(file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Folders go with their last file, as they do in git. A link to one stays, and so does what it points to.
	for dir := path.Dir(name); dir != "." && !b.isLink(dir); dir = path.Dir(dir) {
		if os.Remove(b.Folder.path(dir)) != nil {
			break
		}
	}
	return nil
}
