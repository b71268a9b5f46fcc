package land

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/model/proof"
)

// chain is a batch merged one after another, not yet tested.
type chain struct {
	tip          git.ID
	merged       []*change.Change
	requirements map[string][]*spec.Requirement
	fates        map[string]fate
	rows         *spec.Marker
}

func (q *queue) merge(ctx context.Context, batch []*change.Change) (*chain, error) {
	repo := q.project.Repo
	ch := &chain{tip: q.tip, fates: map[string]fate{}, requirements: map[string][]*spec.Requirement{}}
	for _, c := range batch {
		blocked, err := q.blockedByParent(c, ch)
		if err == nil && blocked == nil {
			blocked, err = q.uprooted(ctx, c, ch.tip)
		}
		if err != nil {
			return nil, err
		}
		if blocked != nil {
			ch.fates[c.ID] = *blocked
			continue
		}
		merged, err := repo.Merge(ctx, ch.tip, c.Tip)
		if err != nil {
			return nil, err
		}
		if len(merged.Conflicts) > 0 {
			files := finding.Some(merged.Conflicts, 5)
			f := returned("conflict", fmt.Sprintf("it conflicts with %s in %s", q.branch, files))
			f.conflicts = q.project.AllFromRepo(merged.Conflicts)
			ch.fates[c.ID] = f
			continue
		}
		ch.merged = append(ch.merged, c)
		ch.requirements[c.ID], err = q.view.RequirementsOf(c)
		if err != nil {
			return nil, err
		}
		if len(ch.requirements[c.ID]) > 0 {
			merged.Tree, err = q.markRows(merged.Tree, ch, c)
			if err != nil {
				return nil, err
			}
		}
		merged.Tree, err = q.markInMerge(ctx, merged.Tree, ch.tip, c)
		if err != nil {
			return nil, err
		}
		ch.tip, err = repo.Commit(ctx, merged.Tree, commitmsg.Of(c).Merge(), ch.tip, c.Tip)
		if err != nil {
			return nil, err
		}
		ch.fates[c.ID] = fate{landed: true, merge: ch.tip}
	}
	return ch, nil
}

// blockedByParent holds a change to landing with or after the very heads that it was built on.
func (q *queue) blockedByParent(c *change.Change, ch *chain) (*fate, error) {
	for _, id := range slices.Sorted(maps.Keys(c.Parents)) {
		parent, err := q.project.Store.Get(id)
		switch {
		case err != nil:
			return nil, err
		case parent == nil || parent.Head() != c.Parents[id] || parent.State == change.Rejected:
			return new(returned("parent_changed", fmt.Sprintf("it builds on %s, which changed", id))), nil
		case parent.State == change.Landed && parent.Target != q.branch && !q.view.Files.Exists(proof.Path(id)):
			why := fmt.Sprintf("it builds on %s, which landed on %s and not on %s", id, parent.Target, q.branch)
			fix := fmt.Sprintf("merge %s into %s, or: sluice land --base-branch %[1]s %[3]s",
				parent.Target, q.branch, c.ID)
			return new(refused("parent_elsewhere", why, fix)), nil
		case parent.State != change.Landed && !q.fates[id].landed && !ch.fates[id].landed && !q.view.Merged(parent):
			why := fmt.Sprintf("it builds on %s, which has not landed", id)
			return new(refused("parent_first", why, "land "+id+" with it or before it")), nil
		}
	}
	return nil, nil
}

// uprooted returns the fate of a change whose merge would bring back its parents' commits. Their work may be on
// the branch all the same, after a squash or a rebase.
func (q *queue) uprooted(ctx context.Context, c *change.Change, onto git.ID) (*fate, error) {
	stands, err := q.project.StandsOn(ctx, c, onto, c.Main) // screen has found Main on the branch
	if stands || err != nil {
		return nil, err
	}
	return new(returned("main_rewritten", q.branch+" does not hold the commits that it was built on")), nil
}

// markRows writes the matrix with the rows of a change and of all that was merged before it. No change may
// touch the matrix, so main's is the one to start from.
func (q *queue) markRows(tree git.ID, ch *chain, c *change.Change) (git.ID, error) {
	loaded := q.view.Spec()
	if loaded.Matrix == nil {
		return tree, nil
	}
	var delivered []*change.Change
	if ch.rows == nil {
		ch.rows = loaded.Matrix.Marker()
		notLanded := func(earlier *change.Change) bool { return !q.fates[earlier.ID].landed }
		delivered = slices.DeleteFunc(slices.Clone(q.candidates), notLanded)
	}
	for _, c := range append(delivered, c) {
		for id := range c.Delivers {
			ch.rows.Mark(spec.Delivery{Requirement: loaded.Get(id), Code: c.Gate().Code, Tests: c.Gate().Tests})
		}
	}
	content, err := ch.rows.File()
	if err != nil {
		return "", err
	}
	repo := q.project.Repo
	files, err := repo.Files(q.main, q.project.Dir)
	if err != nil {
		return "", err
	}
	file, entry, err := files.Resolve(spec.MatrixFile)
	if err == nil {
		entry.ID, err = repo.WriteBlob(content)
	}
	if err != nil {
		return "", err
	}
	return repo.Edit(tree, map[string]git.Entry{file: entry})
}
