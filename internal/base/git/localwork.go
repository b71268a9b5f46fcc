package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// LocalWork is what a checkout holds that is in no commit.
type LocalWork struct {
	// Dir is empty if the branch is checked out nowhere.
	Dir     string
	tracked Files
	dirty   map[string]bool
	// holdsDirty has every folder with something uncommitted below it.
	holdsDirty map[string]bool
}

// LocalWorkOn looks at the checkout of a branch, whose commit is tip.
func (r *Repo) LocalWorkOn(ctx context.Context, branch string, tip ID) (LocalWork, error) {
	dir, err := r.CheckoutOf(ctx, branch)
	if dir == "" || err != nil {
		return LocalWork{}, err
	}
	work := LocalWork{Dir: dir, dirty: map[string]bool{}, holdsDirty: map[string]bool{}}
	if work.tracked, err = r.Files(tip, ""); err != nil {
		return work, fmt.Errorf("read %s: %w", branch, err)
	}
	files, err := r.Uncommitted(ctx, dir)
	for _, file := range files {
		work.dirty[path.Clean(file)] = true
		for parent := path.Dir(file); parent != "."; parent = path.Dir(parent) {
			work.holdsDirty[parent] = true
		}
	}
	return work, err
}

// InTheWay returns the user's own files that writing these paths would destroy, ignored ones too.
func (w LocalWork) InTheWay(paths []string) []string {
	if w.Dir == "" {
		return nil
	}
	var found []string
	for _, file := range paths {
		if w.holdsDirty[file] {
			found = append(found, file)
		}
		found = append(found, w.untrackedAt(file)...)
		for name := file; name != "."; name = path.Dir(name) {
			if w.dirty[name] || name != file && w.isUntrackedFile(name) {
				found = append(found, name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// untrackedAt returns the files at or below a path that the commit lacks.
func (w LocalWork) untrackedAt(name string) []string {
	if entry, _ := w.tracked.Entry(name); entry.Mode == ModeSubmodule {
		return nil // git leaves a submodule's files alone
	}
	var found []string
	_ = filepath.WalkDir(filepath.Join(w.Dir, name), func(file string, _ fs.DirEntry, err error) error {
		if relative, _ := filepath.Rel(w.Dir, file); err == nil && w.isUntrackedFile(filepath.ToSlash(relative)) {
			found = append(found, filepath.ToSlash(relative))
		}
		return nil // a path that does not exist holds nothing
	})
	return found
}

// isUntrackedFile reports whether a path is a file or a link on disk, and none in the commit.
func (w LocalWork) isUntrackedFile(name string) bool {
	info, err := os.Lstat(filepath.Join(w.Dir, name))
	if err != nil || info.IsDir() {
		return false
	}
	entry, _ := w.tracked.Entry(name) // what cannot be read counts as the user's
	return !entry.leaf().Exists()
}

// EditedBelow reports whether a folder holds anything uncommitted.
func (w LocalWork) EditedBelow(dir string) bool { return w.holdsDirty[dir] }

// Edited reports whether the user has edits of their own in files that Sluice would write. Since it writes through
// links, the edits may lie behind one.
func (w LocalWork) Edited(files ...string) bool {
	return w.Dir != "" && slices.ContainsFunc(files, func(file string) bool {
		route, _ := w.tracked.Route(file) // writing the file meets the error again
		return len(w.InTheWay(route.Paths())) > 0
	})
}
