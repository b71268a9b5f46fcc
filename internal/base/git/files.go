package git

import (
	"errors"
	"io/fs"
	"path"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Files is a read-only view of one folder of a commit.
type Files struct {
	repo *Repo
	tree ID
	dir  string
}

// Files returns the view of dir in a commit; "" is the root.
func (r *Repo) Files(commit ID, dir string) (Files, error) {
	tree, err := r.TreeOf(commit)
	return Files{r, tree, dir}, err
}

// Top returns the view of the whole commit.
func (f Files) Top() Files { return Files{f.repo, f.tree, ""} }

// Entry returns what the commit holds at a path, without following a link.
func (f Files) Entry(name string) (Entry, error) {
	return f.repo.Lookup(f.tree, path.Join(f.dir, name))
}

// Route follows a name's links within the commit. Its paths are from the repository's root.
func (f Files) Route(name string) (document.Route, error) {
	return document.Follow(path.Join(f.dir, name), f.readLink)
}

func (f Files) readLink(file string) (string, error) {
	entry, err := f.repo.Lookup(f.tree, file)
	if err != nil || entry.Mode != ModeLink {
		return "", err
	}
	target, err := f.repo.Blob(entry.ID)
	return string(target), err
}

// Resolve follows links within the commit, those to folders too, and returns the path from the repository's root.
// There is no entry behind a link that dangles, goes round or leads out.
func (f Files) Resolve(name string) (string, Entry, error) {
	if entry, err := f.Entry(name); err != nil || entry.Exists() && entry.Mode != ModeLink {
		return path.Join(f.dir, name), entry, err
	}
	route, err := f.Route(name)
	if _, refused := errors.AsType[finding.Finding](err); refused {
		return route.File, Entry{}, nil
	}
	if err != nil {
		return "", Entry{}, err
	}
	entry, err := f.repo.Lookup(f.tree, route.File)
	return route.File, entry, err
}

// ReadFile returns a file's content, or fs.ErrNotExist.
func (f Files) ReadFile(name string) ([]byte, error) {
	_, entry, err := f.Resolve(name)
	if err != nil {
		return nil, err
	}
	if !entry.Regular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	return f.repo.Blob(entry.ID)
}

// Ahead returns these files with some of them read in one go.
func (f Files) Ahead(names []string) document.Source {
	var regular, ids []string
	for _, name := range names {
		if entry, err := f.Entry(name); err == nil && entry.Regular() {
			regular, ids = append(regular, name), append(ids, string(entry.ID))
		}
	}
	found, _ := f.repo.readAll(ids) // ReadFile meets each error again
	files := make(map[string][]byte, len(found))
	for i, o := range found {
		if o.err == nil {
			files[regular[i]] = o.content
		}
	}
	return document.Overlay{Under: f, Files: files}
}

// Exists reports whether there is a file, a folder or a link at a path, which may lead through linked folders.
func (f Files) Exists(name string) bool {
	if entry, err := f.Entry(name); err != nil || entry.Exists() {
		return err == nil
	}
	file := path.Join(f.dir, name)
	_, folder, err := f.Top().Resolve(path.Dir(file))
	if err != nil {
		return false
	}
	entry, err := f.repo.Lookup(folder.subtree(), path.Base(file))
	return err == nil && entry.Exists()
}

// List returns the files under dir at any depth, sorted. A missing folder has none.
func (f Files) List(dir string) ([]string, error) {
	_, entry, err := f.Resolve(dir)
	if err != nil {
		return nil, err
	}
	deltas, err := f.repo.Diff("", entry.subtree())
	names := make([]string, len(deltas))
	for i, delta := range deltas {
		names[i] = path.Join(dir, delta.Path)
	}
	return names, err
}
