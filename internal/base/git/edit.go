package git

import (
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// Edit returns tree with each path set to its entry. A zero Entry removes the path.
func (r *Repo) Edit(tree ID, edits map[string]Entry) (ID, error) {
	if len(edits) == 0 {
		return tree, nil
	}
	edited, err := r.edit(tree, edits)
	if err == nil && edited == "" {
		return r.objects.trees.write(r, "tree", nil)
	}
	return edited, err
}

// Put returns tree with a file written at a path, as a write to a checkout would leave it: links on the way are
// followed and stay, and the file keeps its mode. It replaces nothing but a file.
func (r *Repo) Put(tree ID, file string, content []byte) (ID, error) {
	route, err := Files{repo: r, tree: tree}.Route(file)
	if err != nil {
		return "", err
	}
	mode, err := r.modeFor(tree, route.File)
	if err != nil {
		return "", err
	}
	blob, err := r.WriteBlob(content)
	if err != nil {
		return "", err
	}
	return r.Edit(tree, map[string]Entry{route.File: {mode, blob}})
}

// modeFor returns the mode that a file written at a path gets, unless a folder, a submodule or a file is in its way.
func (r *Repo) modeFor(tree ID, file string) (Mode, error) {
	for at := file; ; at = path.Dir(at) {
		entry, err := r.Lookup(tree, at)
		switch {
		case err != nil:
			return "", err
		case at == file && entry.Regular():
			return entry.Mode, nil
		case at != file && entry.Mode == modeTree:
			return ModeFile, nil
		case entry.Mode != "":
			return "", document.InTheWay(at, file)
		}
	}
}

// edit returns "" for a tree that ends up empty, since git keeps no empty folders.
func (r *Repo) edit(tree ID, edits map[string]Entry) (ID, error) {
	original, err := r.entries(tree)
	if err != nil {
		return "", err
	}
	entries := maps.Clone(original)
	below := map[string]map[string]Entry{}
	for file, entry := range edits {
		if dir, rest, nested := strings.Cut(file, "/"); nested {
			if below[dir] == nil {
				below[dir] = map[string]Entry{}
			}
			below[dir][rest] = entry
		} else {
			entries[file] = entry
		}
	}
	for dir, inner := range below {
		subtree, err := r.edit(original[dir].subtree(), inner)
		if err != nil {
			return "", err
		}
		if subtree != "" || entries[dir].Mode == modeTree {
			entries[dir] = Entry{modeTree, subtree}
		}
	}
	maps.DeleteFunc(entries, func(_ string, e Entry) bool { return !e.Exists() })
	if len(entries) == 0 {
		return "", nil
	}
	if maps.Equal(entries, original) {
		return tree, nil
	}
	return r.writeTree(entries)
}

func (r *Repo) writeTree(entries map[string]Entry) (ID, error) {
	// Git sorts a folder as if its name ended in a slash.
	keys := make([]string, 0, len(entries))
	for name, entry := range entries {
		if entry.Mode == modeTree {
			name += "/"
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)
	raw := make([]byte, 0, 64*len(keys))
	for _, key := range keys {
		name := strings.TrimSuffix(key, "/")
		entry := entries[name]
		raw = append(raw, string(entry.Mode)+" "+name+"\x00"...)
		var err error
		raw, err = hex.AppendDecode(raw, []byte(entry.ID))
		if err != nil {
			return "", fmt.Errorf("encode the tree entry %q: %w", name, err)
		}
	}
	tree, err := r.objects.trees.write(r, "tree", raw)
	if err == nil {
		r.trees.mu.Lock()
		defer r.trees.mu.Unlock()
		r.trees.keep(tree, entries)
	}
	return tree, err
}
