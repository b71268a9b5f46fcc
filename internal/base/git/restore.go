package git

import (
	"context"
	"fmt"
)

// Restoring puts some paths of a commit back as an earlier one has them.
type Restoring struct {
	Paths    func(path string) bool
	From, In ID
	// Parent and Message are those of the new commit.
	Parent  ID
	Message string
}

// Restore returns the commit with the paths put back. If none of them differs, that is the commit In itself.
func (r *Repo) Restore(ctx context.Context, what Restoring) (ID, error) {
	deltas, err := r.DiffCommits(what.From, what.In)
	if err != nil {
		return "", fmt.Errorf("find the files to put back: %w", err)
	}
	edits := map[string]Entry{}
	for _, delta := range deltas {
		if what.Paths(delta.Path) {
			edits[delta.Path] = delta.Old
		}
	}
	if len(edits) == 0 {
		return what.In, nil
	}
	tree, err := r.TreeOf(what.In)
	if err == nil {
		tree, err = r.Edit(tree, edits)
	}
	if err != nil {
		return "", fmt.Errorf("put files back: %w", err)
	}
	return r.Commit(ctx, tree, what.Message, what.Parent)
}
