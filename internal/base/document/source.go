package document

import (
	"errors"
	"fmt"
	"io"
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
	if err == nil {
		return content, nil
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDisk.Err // people know the file by its name in the project
	}
	if isMissing(err) || errors.Is(err, syscall.ENXIO) { // opening a socket gives ENXIO
		err = fs.ErrNotExist
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: err}
}

func readRegular(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a pipe waits for its writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fs.ErrNotExist
	case info.Size() > maxFileSize:
		return nil, errTooLarge
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return content[:n], nil // an editor is saving it
	}
	return content, err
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
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return names, fmt.Errorf("list the files in %s: %w", dir, err)
	}
	return names, nil
}
