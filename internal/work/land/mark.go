package land

import (
	"context"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/source"
)

// landing describes the queue's branch to a change's source, for a merge into a commit.
func (q *queue) landing(onto git.ID) source.Landing {
	return source.Landing{
		Project: q.project, Branch: q.branch, View: q.view, Settings: q.settings, Checkout: q.checkout, Onto: onto,
	}
}

// markInMerge returns the tree of a change's merge with its work marked as done, and its accepted decisions recorded.
func (q *queue) markInMerge(ctx context.Context, tree, onto git.ID, c *change.Change) (git.ID, error) {
	tree, err := source.Of(c).MarkInMerge(q.landing(onto), tree, c)
	if err != nil || len(c.Accepted()) == 0 {
		return tree, err
	}
	return q.landing(onto).EditBoardInMerge(tree, q.recordingOffers(ctx, c))
}

// markOnDisk does that in the files that the merge had to leave alone. It returns warnings.
func (q *queue) markOnDisk(ctx context.Context, c *change.Change) finding.List {
	landing := q.landing(q.tip)
	found := source.Of(c).MarkOnDisk(landing, c)
	if len(c.Accepted()) == 0 {
		return found
	}
	return append(found, landing.EditBoardOnDisk(c, q.recordingOffers(ctx, c))...)
}

func (q *queue) recordingOffers(ctx context.Context, c *change.Change) source.BoardEdit {
	return func(files document.Source) (map[string][]byte, error) {
		return q.project.WithOffers(ctx, files, c, c.Accepted()...)
	}
}
