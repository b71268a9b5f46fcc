package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"sluice/internal/base/sandbox"
)

// MoveAside makes Root and Temp name empty folders in the system's temp folder, until restore removes those.
func (w *Workspace) MoveAside() (restore func(), err error) {
	dir, err := os.MkdirTemp("", "sluice-clone-")
	if err != nil {
		return nil, err
	}
	dir = sandbox.Real(dir)
	root, temp := w.Root, w.Temp
	restore = func() {
		w.Root, w.Temp = root, temp
		_ = removeAll(dir) // the system tidies its temp folder too
	}
	w.Root = filepath.Join(dir, "work", filepath.Base(root))
	w.Temp = filepath.Join(dir, "tmp")
	if err := errors.Join(os.MkdirAll(w.Root, 0o755), os.Mkdir(w.Temp, 0o700)); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}
