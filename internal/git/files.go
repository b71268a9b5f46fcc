package git

import (
	"io/fs"
	"path"

	"sluice/internal/document"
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

// Resolve follows links within the commit, and returns the path from the repository's root.
func (f Files) Resolve(name string) (string, Entry, error) {
	const mostLinks = 8
	file := path.Join(f.dir, name)
	for range mostLinks {
		entry, err := f.repo.Lookup(f.tree, file)
		if err != nil || entry.Mode != ModeLink {
			return file, entry, err
		}
		target, err := f.repo.Blob(entry.ID)
		if err != nil {
			return file, Entry{}, err
		}
		file = path.Join(path.Dir(file), string(target))
	}
	return file, Entry{}, nil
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

// Exists reports whether there is a file or a folder at a path.
func (f Files) Exists(name string) bool {
	entry, err := f.Entry(name)
	return err == nil && entry.Exists()
}

// List returns the files under dir at any depth, sorted. A missing folder has none.
func (f Files) List(dir string) ([]string, error) {
	entry, err := f.Entry(dir)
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
