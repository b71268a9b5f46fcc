package document

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// WriteAtomic replaces a file so that a reader, or a crash, sees the old content or the new.
// With durable, the content is on disk before it takes the name.
func WriteAtomic(path string, content []byte, durable bool) error {
	return writeAtomic(path, content, durable, 0o600)
}

// Replace writes one of the user's files atomically. The file keeps its mode, and all links on the way to it
// stay, even if they dangle.
func (f Folder) Replace(name string, content []byte) error {
	path, err := behindLinks(f.path(name))
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return InTheWay(path, name)
		}
		mode = info.Mode().Perm()
	}
	return writeAtomic(path, content, true, mode)
}

// tempPrefix and a number name a file that is being written.
const tempPrefix = ".writing-"

func isTemp(name string) bool {
	number, ok := strings.CutPrefix(name, tempPrefix)
	_, err := strconv.ParseUint(number, 10, 64)
	return ok && err == nil
}

func writeAtomic(path string, content []byte, durable bool, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix)
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	_, err = temp.Write(content)
	if err == nil && mode != 0o600 {
		err = temp.Chmod(mode)
	}
	if err == nil && durable {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = robustio.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}
