package lsp

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"sluice/internal/base/document"
)

// disk is a folder that remembers its answers. A check then reads no file twice, and the answers
// say exactly which changes on disk call for another.
type disk struct {
	folder *document.Listed
	mu     sync.Mutex
	files  map[string]saved
	exists map[string]bool
	lists  map[string][]string
}

// saved is a file as it was read.
type saved struct {
	content []byte
	err     error
	stamp   stamp
	// fresh says that it was read so soon after a write that another could leave the same stamp.
	fresh bool
}

type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

func newDisk(root string) *disk {
	return &disk{
		folder: &document.Listed{Folder: document.Folder(root)},
		files:  map[string]saved{}, exists: map[string]bool{}, lists: map[string][]string{},
	}
}

func (d *disk) stamp(name string) stamp {
	info, err := os.Stat(filepath.Join(string(d.folder.Folder), name))
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

func (d *disk) read(name string) saved {
	const coarsestClock = 2 * time.Second
	file := saved{stamp: d.stamp(name)}
	file.fresh = time.Since(time.Unix(0, file.stamp.modified)).Abs() < coarsestClock
	file.content, file.err = d.folder.ReadFile(name)
	return file
}

func (d *disk) ReadFile(name string) ([]byte, error) {
	d.mu.Lock()
	file, known := d.files[name]
	d.mu.Unlock()
	if !known {
		file = d.read(name)
		d.mu.Lock()
		d.files[name] = file
		d.mu.Unlock()
	}
	return file.content, file.err
}

func (d *disk) Exists(name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, known := d.exists[name]; !known {
		d.exists[name] = d.folder.Exists(name)
	}
	return d.exists[name]
}

func (d *disk) List(dir string) (names []string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	names, known := d.lists[dir]
	if !known {
		names, err = d.folder.List(dir)
		if err == nil {
			d.lists[dir] = names
		}
	}
	return slices.Clone(names), err
}

// refresh brings the answers up to date, and reports whether any changed. Nothing may read meanwhile.
func (d *disk) refresh() (changed bool) {
	d.folder = &document.Listed{Folder: d.folder.Folder}
	for name, was := range d.files {
		if was.fresh || was.stamp != d.stamp(name) {
			now := d.read(name)
			d.files[name] = now
			changed = changed || now.stamp != was.stamp || !bytes.Equal(now.content, was.content)
		}
	}
	for name, was := range d.exists {
		if d.folder.Exists(name) != was {
			d.exists[name], changed = !was, true
		}
	}
	for dir, was := range d.lists {
		if now, err := d.folder.List(dir); err != nil || !slices.Equal(now, was) {
			delete(d.lists, dir)
			changed = true
		}
	}
	return changed
}
