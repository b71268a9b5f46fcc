package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Keep moves what a job has added to the view into one of its layers. It never takes a change to a package.
// Each piece moves at once, so that other views never show half of one. No job may be using the view.
func (v View) Keep(layer string) error {
	if err := v.keepFolder(layer, ".", v.roots()); err != nil {
		return fmt.Errorf("keep what a job added to its %s folder: %w", v.Name, err)
	}
	return nil
}

func (v View) keepFolder(layer, dir string, sources []source) error {
	shown := v.entries(dir, sources)
	for _, entry := range list(filepath.Join(v.Dir, dir)) {
		name, sources := path.Join(dir, entry.Name()), shown[entry.Name()]
		var err error
		switch {
		case matches(v.Scratch, name):
		case sources == nil:
			err = v.move(name, layer)
		case matches(v.Packages, name), sources[0].kind != entry.Type():
		case entry.IsDir():
			err = v.keepFolder(layer, name, sources)
		case entry.Type().IsRegular() && isNewer(entry, sources):
			err = v.move(name, layer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isNewer(file fs.DirEntry, than []source) bool {
	info, err := file.Info()
	_, original := newest(than)
	return err == nil && original != nil && info.ModTime().After(original.ModTime())
}

func (v View) move(name, layer string) error {
	from, to := filepath.Join(v.Dir, name), filepath.Join(layer, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), v.detach(name)); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil && !exists(to) { // or else another job was faster
		return err
	}
	return nil
}

// detach makes an entry fit to lie elsewhere.
func (v View) detach(name string) error {
	top := filepath.Join(v.Dir, name)
	return filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file == top && entry.IsDir():
			return ownFolder(file) // a read-only folder cannot be moved
		case entry.Type() == fs.ModeSymlink:
			return v.makeRelative(file)
		case entry.Type().IsRegular():
			return unshare(file)
		}
		return nil
	})
}

// makeRelative makes a link within the view hold in every workspace.
func (v View) makeRelative(file string) error {
	target, err := os.Readlink(file)
	if err != nil || !Within(target, v.Dir) {
		return err
	}
	relative, err := filepath.Rel(filepath.Dir(file), target)
	return errors.Join(err, link(relative, file))
}

// unshare parts a file from its hard links, through which a later job could edit it. Installers make them.
func unshare(file string) error {
	info, err := os.Lstat(file)
	if err != nil || !hasOtherNames(info) {
		return err
	}
	own := file + ".unshared"
	if err := errors.Join(ownFolder(filepath.Dir(file)), copyFile(file, own, info)); err != nil {
		return err
	}
	return os.Rename(own, file)
}
