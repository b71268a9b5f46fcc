package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// list returns a folder's entries in no order, and none if it cannot be read.
func list(dir string) []fs.DirEntry {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(-1) // as many as there were before an error
	return entries
}

// ownFolder makes a path a folder that the user can write to, whatever a job left in its place.
func ownFolder(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return os.MkdirAll(dir, 0o755)
	case !info.IsDir():
		return errors.Join(os.Remove(dir), os.Mkdir(dir, 0o755))
	case info.Mode()&0o700 != 0o700:
		return os.Chmod(dir, 0o755)
	}
	return nil
}

// discard removes a file or a folder, even a read-only one.
func discard(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // the removal says so if it matters
		}
		return nil
	})
	return os.RemoveAll(path)
}

// link makes a path a link to a target, unless it is one already.
func link(target, path string) error {
	present, err := os.Readlink(path)
	if err == nil && present == target {
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		if err := discard(path); err != nil {
			return err
		}
	}
	return os.Symlink(target, path)
}

// copyFile makes a new file with another's content, mode and time.
func copyFile(from, to string, info fs.FileInfo) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, original)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// dangles reports whether a path that exists is a link to nothing.
func dangles(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// LastEdit returns when a file was last edited, by a time that a job cannot set back. A file with hard links
// goes by the usual time, since the other moves with every new link.
func LastEdit(info fs.FileInfo) time.Time {
	if hasOtherNames(info) {
		return info.ModTime()
	}
	return changeTime(info)
}
