package document

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const maxFileSize = 64 << 20

var errTooLarge = errors.New("larger than 64 MB")

// Source is a project's files, in a folder or in a commit. Names are slash-separated and
// relative to the project.
type Source interface {
	ReadFile(name string) ([]byte, error)
	Exists(name string) bool
	// List returns the files under dir at any depth, sorted. A missing folder has none.
	List(dir string) ([]string, error)
}

// Ahead prepares a source for reading some files, if it is quicker at reading them together.
func Ahead(source Source, names []string) Source {
	if bulk, ok := source.(interface{ Ahead(names []string) Source }); ok {
		return bulk.Ahead(names)
	}
	return source
}

// Folder is the Source of the files on disk, committed or not.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// ReadFile refuses what is not a regular file, since a pipe or a device may never end.
func (f Folder) ReadFile(name string) ([]byte, error) {
	content, err := readRegular(f.path(name))
	if errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENXIO) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content, nil
}

// Exists reports whether there is a file or a folder at a path.
func (f Folder) Exists(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// List returns the files under dir at any depth.
func (f Folder) List(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(string(f)), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return names, err
}
