package git

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"

	"sluice/internal/base/proc"
)

// Merged is the outcome of a merge made without a checkout.
type Merged struct {
	Tree      ID       // with conflict markers where there are conflicts
	Conflicts []string // paths from the repository's root
}

// Merge merges two commits.
func (r *Repo) Merge(ctx context.Context, ours, theirs ID) (Merged, error) {
	out, err := r.Run(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z",
		string(ours), string(theirs))
	fields := splitNUL(out)
	switch code := proc.ExitCode(err); {
	case code == 129:
		return Merged{}, errOldGit
	case code != 0 && code != 1, len(fields) == 0:
		return Merged{}, err
	case code == 1 && len(fields) == 1:
		fields = append(fields, ".") // some folder renames conflict without naming a file
	}
	return Merged{ID(fields[0]), slices.Compact(fields[1:])}, nil
}

// copyEdits spares starting git where nothing needs merging: onto has left alone the files that changed
// from base to head, and kept their folders. Otherwise it returns "".
func (r *Repo) copyEdits(base, head, onto ID) (ID, error) {
	deltas, err := r.DiffCommits(base, head)
	before, beforeErr := r.TreeOf(base)
	ours, oursErr := r.TreeOf(onto)
	if err = cmp.Or(err, beforeErr, oursErr); err != nil {
		return "", err
	}
	edits := map[string]Entry{}
	for _, delta := range deltas {
		for name := delta.Path; name != "."; name = path.Dir(name) {
			was, wasErr := r.Lookup(before, name)
			is, err := r.Lookup(ours, name)
			stillFolder := name != delta.Path && is.Mode == modeTree && !was.leaf().Exists()
			if err = cmp.Or(wasErr, err); err != nil || is != was && !stillFolder {
				return "", err
			}
		}
		if edits[delta.Path] = delta.New; !delta.New.Exists() {
			return "", nil // with a rename, files that onto has added may have to move too
		}
	}
	return r.Edit(ours, edits)
}

// Transplant applies what changed from base to head on top of onto, whatever their histories.
func (r *Repo) Transplant(ctx context.Context, base, head, onto ID) (Merged, error) {
	if tree, err := r.copyEdits(base, head, onto); tree != "" || err != nil {
		return Merged{Tree: tree}, err
	}
	// Stand-ins with the wanted ancestry, since merge-tree has no --merge-base before git 2.40.
	root, err := r.ScratchEdit(base, nil)
	if err != nil {
		return Merged{}, err
	}
	ours, err := r.ScratchEdit(onto, nil, root)
	if err != nil {
		return Merged{}, err
	}
	theirs, err := r.ScratchEdit(head, nil, root)
	if err != nil {
		return Merged{}, err
	}
	return r.Merge(ctx, ours, theirs)
}

// Patch returns the diff between two commits as text, for all paths or the given ones, with
// some lines around each difference.
func (r *Repo) Patch(ctx context.Context, from, to ID, around int, paths ...string) (string, error) {
	args := []string{
		"diff-tree", "-p", "-M", "--no-ext-diff", "--no-textconv", "--no-color", "-U" + strconv.Itoa(around),
		string(from), string(to), "--",
	}
	return r.Run(ctx, append(args, paths...)...)
}
