package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// keepList names what survives a reset: paths from the root, and folder names at any depth.
type keepList struct{ paths, names []string }

// removeRest removes a stray file or folder, but for what the list keeps of it.
func (k keepList) removeRest(root, stray string) error {
	full := filepath.Join(root, stray)
	isInside := func(kept string) bool { return strings.HasPrefix(kept, stray+"/") }
	switch {
	case slices.Contains(k.paths, stray), slices.Contains(k.names, path.Base(stray)) && isFolder(full):
		return nil
	case !isFolder(full) || !slices.ContainsFunc(k.paths, isInside):
		return removeAll(full)
	}
	entries, err := os.ReadDir(full)
	for _, entry := range entries {
		if err := k.removeRest(root, stray+"/"+entry.Name()); err != nil {
			return err
		}
	}
	return err
}

// removeAll removes a folder without following links, even where it was made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	unlock(dir)
	return os.RemoveAll(dir)
}

// empty leaves a private folder with nothing in it.
func empty(dir string) error {
	if !isFolder(dir) || os.Chmod(dir, 0o700) != nil {
		return errors.Join(removeAll(dir), os.Mkdir(dir, 0o700))
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = cmp.Or(err, removeAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// unlock gives the user back the rights to all that is below a folder.
func unlock(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // as far as it gets
		}
		if info, err := entry.Info(); err == nil && entry.IsDir() {
			_ = os.Chmod(path, info.Mode()|0o700)
		} else if err == nil && entry.Type().IsRegular() && info.Mode()&0o400 == 0 {
			_ = os.Chmod(path, info.Mode()|0o400)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
