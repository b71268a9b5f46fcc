package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Mode is the kind of a tree entry, as git spells it.
type Mode string

// Modes that Sluice tells apart.
const (
	ModeFile      Mode = "100644"
	ModeLink      Mode = "120000"
	ModeSubmodule Mode = "160000"
	modeTree      Mode = "40000"
)

// Entry is what a tree holds under a name. The zero Entry means nothing.
type Entry struct {
	Mode Mode
	ID   ID
}

// Exists reports whether the entry stands for anything.
func (e Entry) Exists() bool { return e.ID != "" }

// Regular reports whether the entry is a plain or an executable file.
func (e Entry) Regular() bool { return strings.HasPrefix(string(e.Mode), "100") }

// subtree returns the entry's tree, or "" if it is no folder.
func (e Entry) subtree() ID {
	if e.Mode == modeTree {
		return e.ID
	}
	return ""
}

// leaf returns the entry, or nothing if it is a folder.
func (e Entry) leaf() Entry {
	if e.Mode == modeTree {
		return Entry{}
	}
	return e
}

// treeCache holds parsed trees, and starts over when it is full.
type treeCache struct {
	mu      sync.Mutex
	parsed  map[ID]map[string]Entry
	entries int
}

const maxCachedEntries = 100_000

// entries returns a tree's entries by name. Callers must not change the map.
func (r *Repo) entries(tree ID) (map[string]Entry, error) {
	if tree == "" {
		return map[string]Entry{}, nil
	}
	cache := &r.trees
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if found, ok := cache.parsed[tree]; ok {
		return found, nil
	}
	_, raw, err := r.read(string(tree))
	if err != nil {
		return nil, err
	}
	found, hashSize := map[string]Entry{}, len(tree)/2
	for len(raw) > 0 {
		head, rest, _ := bytes.Cut(raw, []byte{0})
		mode, name, ok := strings.Cut(string(head), " ")
		if !ok || len(rest) < hashSize {
			return nil, fmt.Errorf("%s is not a tree", tree)
		}
		found[name] = Entry{Mode(strings.TrimPrefix(mode, "0")), ID(hex.EncodeToString(rest[:hashSize]))}
		raw = rest[hashSize:]
	}
	cache.keep(tree, found)
	return found, nil
}

func (cache *treeCache) keep(tree ID, entries map[string]Entry) {
	if cache.parsed == nil || cache.entries > maxCachedEntries {
		cache.parsed, cache.entries = map[ID]map[string]Entry{}, 0
	}
	cache.parsed[tree] = entries
	cache.entries += len(entries)
}

// Lookup returns the entry at a slash-separated path, or the zero Entry.
func (r *Repo) Lookup(tree ID, file string) (Entry, error) {
	entry := Entry{modeTree, tree}
	if file = path.Clean(file); file == "." {
		return entry, nil
	}
	for name := range strings.SplitSeq(file, "/") {
		entries, err := r.entries(entry.subtree())
		if err != nil {
			return Entry{}, err
		}
		entry = entries[name]
	}
	return entry, nil
}

// Delta is one path that differs between two trees.
type Delta struct {
	Path     string
	Old, New Entry
}

// Paths returns the path of each delta.
func Paths(deltas []Delta) []string {
	paths := make([]string, len(deltas))
	for i, delta := range deltas {
		paths[i] = delta.Path
	}
	return paths
}

// Diff returns the files that differ between two trees, sorted by path. "" is the empty tree.
func (r *Repo) Diff(from, to ID) ([]Delta, error) {
	deltas, err := r.diff(nil, "", from, to)
	slices.SortFunc(deltas, func(a, b Delta) int { return strings.Compare(a.Path, b.Path) })
	return deltas, err
}

// DiffCommits is Diff on two commits' trees.
func (r *Repo) DiffCommits(from, to ID) ([]Delta, error) {
	fromTree, err := r.TreeOf(from)
	if err != nil {
		return nil, err
	}
	toTree, err := r.TreeOf(to)
	if err != nil {
		return nil, err
	}
	return r.Diff(fromTree, toTree)
}

func (r *Repo) diff(deltas []Delta, dir string, from, to ID) ([]Delta, error) {
	if from == to {
		return deltas, nil
	}
	before, err := r.entries(from)
	if err != nil {
		return nil, err
	}
	after, err := r.entries(to)
	if err != nil {
		return nil, err
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for name := range both {
		was, is := before[name], after[name]
		if was == is {
			continue
		}
		if was.leaf() != is.leaf() {
			deltas = append(deltas, Delta{dir + name, was.leaf(), is.leaf()})
		}
		if deltas, err = r.diff(deltas, dir+name+"/", was.subtree(), is.subtree()); err != nil {
			return nil, err
		}
	}
	return deltas, nil
}
