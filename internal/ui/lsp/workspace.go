package lsp

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sluice/internal/base/document"
	"sluice/internal/base/sandbox"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// workspace is what the editor has open. Paths have their folders' links resolved, as a project's root has.
type workspace struct {
	folders []folder
	buffers map[string]*buffer // by path
	scopes  []*scope           // the deepest first
}

// folder is one of the workspace's, with the name that the editor knows it by.
type folder struct {
	path string
	uri  uri.URI
}

// pathOf returns "" for what is no file, such as an old version in a diff.
func pathOf(file uri.URI) string {
	if !file.IsFile() {
		return ""
	}
	dir, name := filepath.Split(file.FsPath())
	return filepath.Join(sandbox.Real(dir), name)
}

// uriOf returns the name under which the editor has, or would open, a file.
func (w *workspace) uriOf(path string) uri.URI {
	if b := w.buffers[path]; b != nil {
		return b.uri
	}
	for _, f := range w.folders {
		if name, ok := within(f.path, path); ok {
			return uri.File(filepath.Join(f.uri.FsPath(), name))
		}
	}
	return uri.File(path)
}

func (w *workspace) addFolders(added []protocol.WorkspaceFolder) {
	for _, f := range added {
		if f.URI.IsFile() {
			w.folders = append(w.folders, folder{sandbox.Real(f.URI.FsPath()), f.URI})
		}
	}
}

func (w *workspace) changeFolders(ctx context.Context, params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, removed := range params.Event.Removed {
		w.folders = slices.DeleteFunc(w.folders, func(f folder) bool { return f.uri == removed.URI })
	}
	w.addFolders(params.Event.Added)
	w.dropUnused()
	w.scan(ctx)
}

// scan finds the scopes in the workspace's folders. What it passes over is found once a file of it is opened.
func (w *workspace) scan(ctx context.Context) {
	const deepest = 4
	passedOver := []string{"node_modules", "vendor", "testdata", "target", "build", "dist", "features"}
	for _, f := range w.folders {
		_ = filepath.WalkDir(f.path, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil // what cannot be read holds nothing to check
			}
			name, _ := within(f.path, path)
			if name != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(passedOver, entry.Name()) ||
				strings.Count(name, "/") >= deepest) {
				return fs.SkipDir
			}
			if name == "." || w.is(aProject, path) || w.is(aPack, path) || w.is(aBoard, path) {
				w.discover(ctx, path)
			}
			return nil
		})
	}
}

// is reports whether a folder has one of a kind's main files, saved or not.
func (w *workspace) is(kind kind, dir string) bool {
	return slices.ContainsFunc(mainFiles[kind], func(name string) bool {
		return w.buffers[filepath.Join(dir, name)] != nil || document.Folder(dir).Exists(name)
	})
}

// discover adds the pack, the project and the board that a folder belongs to.
func (w *workspace) discover(ctx context.Context, dir string) {
	packRoot := nearest(dir, func(dir string) bool { return w.is(aPack, dir) })
	if packRoot != "" {
		w.add(ctx, aPack, packRoot)
	}
	dir = nearest(dir, func(dir string) bool { return document.Folder(dir).Exists(".") })
	p, err := project.Open(ctx, dir)
	if err != nil {
		return
	}
	defer p.Close()
	// A spec.md below a pack.yaml is a template.
	if name, inPack := within(packRoot, p.Root); w.is(aProject, p.Root) && (!inPack || name == ".") {
		w.add(ctx, aProject, p.Root)
	}
	top := string(p.BoardFolder())
	if p.Repo == nil && filepath.Base(top) == board.Dir {
		top = filepath.Dir(top)
	}
	if w.is(aBoard, top) {
		w.add(ctx, aBoard, top)
	}
}

// nearest returns the first folder from dir upward that is wanted, or "".
func nearest(dir string, wanted func(string) bool) string {
	for ; !wanted(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

func (w *workspace) add(ctx context.Context, kind kind, root string) {
	if slices.ContainsFunc(w.scopes, func(s *scope) bool { return s.kind == kind && s.root == root }) {
		return
	}
	added := &scope{kind: kind, root: root, disk: newDisk(root), dirty: true, symbols: noSymbols}
	if kind != aPack {
		var err error
		added.project, err = project.Open(ctx, root)
		if err != nil {
			return // it is gone again
		}
	}
	w.scopes = append(w.scopes, added)
	slices.SortFunc(w.scopes, func(a, b *scope) int {
		return cmp.Or(len(b.root)-len(a.root), strings.Compare(a.root, b.root), cmp.Compare(a.kind, b.kind))
	})
}

// dropUnused forgets the scopes that have neither an open file nor a part in the workspace's folders.
func (w *workspace) dropUnused() {
	open := slices.Collect(maps.Keys(w.buffers))
	w.drop(func(s *scope) bool {
		return !slices.ContainsFunc(open, s.holds) && !slices.ContainsFunc(w.folders, func(f folder) bool {
			_, inside := within(f.path, s.root)
			return inside || s.holds(f.path)
		})
	})
}

func (w *workspace) drop(unwanted func(*scope) bool) {
	w.scopes = slices.DeleteFunc(w.scopes, func(s *scope) bool {
		gone := unwanted(s)
		if gone && s.project != nil {
			s.project.Close()
		}
		return gone
	})
}

// touch has the scopes around an edited file checked again.
func (w *workspace) touch(path string) {
	for _, s := range w.scopes {
		s.dirty = s.dirty || s.holds(path) && (s.kind != aBoard || filepath.Dir(path) == s.path(board.Dir))
	}
}

// reread has the scopes around some files checked again, from the disk.
func (w *workspace) reread(paths ...string) {
	for _, s := range w.scopes {
		if slices.ContainsFunc(paths, s.holds) {
			s.disk.refresh()
			s.dirty = true
		}
	}
}
