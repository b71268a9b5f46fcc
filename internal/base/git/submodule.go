package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Submodule is another repository's commit in a tree.
type Submodule struct {
	Path   string
	Commit ID
	// Repo is nil if the user has not checked it out.
	Repo *Repo
}

// Submodules returns those that a commit declares and holds.
func (r *Repo) Submodules(ctx context.Context, commit ID) ([]Submodule, error) {
	files, err := r.Files(commit, "")
	if err != nil {
		return nil, err
	}
	declared, err := files.Entry(".gitmodules")
	if err != nil || !declared.Regular() {
		return nil, err
	}
	r.modules.mu.Lock()
	defer r.modules.mu.Unlock()
	if r.modules.paths == nil {
		r.modules.paths, r.modules.opened = map[ID][]string{}, map[string]*Repo{}
	}
	if _, known := r.modules.paths[declared.ID]; !known {
		// A broken file declares none.
		out, _ := r.Run(ctx, "config", "-z", "--blob", string(declared.ID), "--get-regexp", `^submodule\..*\.path$`)
		r.modules.paths[declared.ID] = nil
		for _, entry := range splitNUL(out) {
			_, path, _ := strings.Cut(entry, "\n")
			r.modules.paths[declared.ID] = append(r.modules.paths[declared.ID], path)
		}
	}
	var found []Submodule
	for _, path := range r.modules.paths[declared.ID] {
		if entry, err := files.Entry(path); err == nil && entry.Mode == ModeSubmodule {
			found = append(found, Submodule{path, entry.ID, r.openModule(ctx, path)})
		}
	}
	return found, ctx.Err()
}

type moduleCache struct {
	mu     sync.Mutex
	paths  map[ID][]string // by the blob of .gitmodules
	opened map[string]*Repo
}

// openModule looks in this checkout and then in the main one, since a linked worktree starts without submodules.
func (r *Repo) openModule(ctx context.Context, path string) *Repo {
	for _, checkout := range []string{r.Top, r.MainCheckout()} {
		dir := filepath.Join(checkout, path)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil && r.modules.opened[path] == nil {
			r.modules.opened[path], _ = Open(ctx, dir) // one that does not open counts as not checked out
		}
	}
	return r.modules.opened[path]
}

// MainCheckout returns the checkout that holds the shared git directory, or else this one.
func (r *Repo) MainCheckout() string {
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	return r.Top
}
