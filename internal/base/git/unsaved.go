package git

import (
	"context"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// Unsaved returns those of some files of a checkout that the last commit could not give back. Beyond Uncommitted,
// these are ignored files, edits that git was told to overlook, and the same among the links on the way and their
// targets.
func (r *Repo) Unsaved(ctx context.Context, checkout string, files ...string) ([]string, error) {
	paths, err := withLinks(checkout, files)
	if err != nil {
		return nil, err
	}
	unsaved, err := r.Uncommitted(ctx, checkout, paths...)
	if err != nil {
		return nil, err
	}
	out, err := r.runIn(ctx, checkout, append([]string{"ls-files", "-z", "-v", "--stage", "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if document.Folder(checkout).Exists(path) && !r.vouchesFor(ctx, checkout, splitNUL(out), path) {
			unsaved = append(unsaved, path)
		}
	}
	slices.Sort(unsaved)
	return slices.Compact(unsaved), nil
}

// vouchesFor reports whether git's silence about a path means that it is saved. index holds lines of ls-files.
func (r *Repo) vouchesFor(ctx context.Context, checkout string, index []string, path string) bool {
	const watched = "H" // neither assume-unchanged nor skip-worktree
	for _, line := range index {
		facts, name, _ := strings.Cut(line, "\t")
		if name != path {
			continue
		}
		fields := strings.Fields(facts)
		tag, mode, id := fields[0], Mode(fields[1]), fields[2]
		if tag == watched || mode == ModeLink {
			return true
		}
		onDisk, err := r.runIn(ctx, checkout, "hash-object", "--", path)
		return err == nil && onDisk == id
	}
	return false
}

// withLinks returns the paths by which git knows some files of a checkout: the links on the way, and their targets.
func withLinks(checkout string, files []string) ([]string, error) {
	var paths []string
	for _, file := range files {
		route, err := document.Folder(checkout).Route(file)
		if err != nil {
			return nil, err
		}
		paths = append(paths, route.Paths()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (r *Repo) runIn(ctx context.Context, checkout string, args ...string) (string, error) {
	cmd := r.command(args...)
	cmd.Dir = checkout
	return output(ctx, args[0], cmd)
}
