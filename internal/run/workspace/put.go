package workspace

import (
	"io/fs"
	"os"
	"path"
)

// File is a file to put in a workspace.
type File struct {
	Path    string // from the repository's root
	Content []byte
	Mode    fs.FileMode
}

// Put writes files into the workspace, never through a link that leads out of it.
func (w *Workspace) Put(files []File) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if err := root.RemoveAll(file.Path); err != nil {
			return err
		}
		if err := root.WriteFile(file.Path, file.Content, file.Mode); err != nil {
			return err
		}
	}
	return nil
}
