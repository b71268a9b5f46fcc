package document

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// WriteAtomic replaces a file so that a reader, or a crash, sees the old content or the new.
// With durable, the content is on disk before it takes the name.
func WriteAtomic(path string, content []byte, durable bool) error {
	return writeAtomic(path, content, durable, 0o600)
}

// Replace writes one of the user's files atomically. It keeps its mode, and stays behind its link.
func (f Folder) Replace(name string, content []byte) error {
	path, mode := f.path(name), fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return writeAtomic(path, content, true, mode)
}

func writeAtomic(path string, content []byte, durable bool, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".writing-")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	if err == nil && mode != 0o600 {
		err = temp.Chmod(mode)
	}
	if err == nil && durable {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = robustio.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
