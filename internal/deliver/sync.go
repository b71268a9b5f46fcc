package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/record"
)

// ground is what a change builds on.
type ground struct {
	main, base git.ID
	parents    map[string]git.ID
}

// blockedError says why a change cannot have a base yet.
type blockedError struct{ reason string }

func (e blockedError) Error() string { return e.reason }

// groundFor merges the target branch with the proved heads of the change's unlanded parents.
func (c *conductor) groundFor(ctx context.Context, change *record.Change) (ground, error) {
	repo := c.project.Repo
	main, err := repo.Tip(change.Target)
	if err == nil && main == "" {
		err = fmt.Errorf("the branch %s is gone", change.Target)
	}
	if err != nil {
		return ground{}, err
	}
	view, err := c.project.At(main)
	if err != nil {
		return ground{}, err
	}
	g := ground{main: main, base: main, parents: map[string]git.ID{}}
	for _, id := range change.After {
		parent, err := c.project.Store.Get(id)
		switch {
		case err != nil:
			return g, err
		case parent == nil:
			return g, blockedError{"it comes after " + id + ", which could not be started"}
		case parent.State == record.Landed || view.Merged(parent):
			continue
		case !parent.Proved():
			return g, blockedError{fmt.Sprintf("it comes after %s, which is %s", id, parent.State)}
		case parent.Target != change.Target:
			return g, blockedError{fmt.Sprintf("it comes after %s, which is built for %s", id, parent.Target)}
		}
		if stands, err := c.project.StandsOnTarget(ctx, parent, main); !stands || err != nil {
			reason := fmt.Sprintf("it comes after %s, whose base is no longer on %s", id, change.Target)
			return g, cmp.Or(err, error(blockedError{reason}))
		}
		g.parents[id] = parent.Head
		if g.base, err = c.include(ctx, change, g.base, parent); err != nil {
			return g, err
		}
	}
	return g, nil
}

func (c *conductor) include(ctx context.Context, change *record.Change, base git.ID, parent *record.Change) (git.ID, error) {
	repo := c.project.Repo
	if ahead, err := repo.IsAncestor(ctx, base, parent.Tip); ahead || err != nil {
		return parent.Tip, err
	}
	merged, err := repo.Merge(ctx, base, parent.Tip)
	if err != nil {
		return "", err
	}
	if len(merged.Conflicts) > 0 {
		return "", blockedError{fmt.Sprintf("it comes after %s, which conflicts with other work in %s; land on %s and run again",
			parent.ID, finding.Some(merged.Conflicts, 3), change.Target)}
	}
	return repo.Commit(ctx, merged.Tree, change.ChoreMessage("Merge "+parent.Branch()), base, parent.Tip)
}

// sync gives a change its base, and carries the work that it has over to it.
func (c *conductor) sync(ctx context.Context, change *record.Change) (transition, error) {
	g, err := c.groundFor(ctx, change)
	if err == nil {
		err = c.claims.clear(ctx, c.project, change)
	}
	if err != nil {
		return nil, err
	}
	conventional, err := c.needsConventional(ctx, change, g.main)
	if err != nil {
		return nil, err
	}
	if conventional != change.Conventional {
		// The base may hold merges, which need their messages in that style too.
		return func(now *record.Change) { now.Conventional = conventional }, nil
	}
	if change.Head == "" {
		// A branch of this name may be there from another tool, or from a record that was deleted.
		if change, err = c.adoptEdits(ctx, change, false); err != nil {
			return nil, err
		}
	}
	work := record.Work{Base: g.base, AttemptBase: g.base, Head: g.base}
	if change.Head != "" {
		if work, err = c.carry(ctx, change, g.base); err != nil {
			return nil, err
		}
	}
	var moved []git.Delta
	if len(change.Sealed) > 0 {
		if moved, err = c.project.Repo.DiffCommits(change.Base, work.Base); err != nil {
			return nil, err
		}
	}
	return func(now *record.Change) {
		closing := now.Closing()
		for _, file := range moved {
			delete(now.Sealed, file.Path) // main has changed it too, so it is no longer only the tester's
		}
		if work.Head != now.Head || work.Base != now.Base {
			now.SetHead(closing, work.Head)
			now.Work = work
		}
		now.State, now.Main, now.Parents, now.Resync = record.Building, g.main, g.parents, false
		if change.State == record.Draft {
			now.Reason = ""
		}
		if work.Head != change.Head && len(work.Conflicts) > 0 {
			closing.Built = false
			now.Conflicted(c.project.AllFromRepo(work.Conflicts))
		}
	}, nil
}

// withoutProof withdraws a proof that later commits have outdated.
func withoutProof(ctx context.Context, p *project.Project, change *record.Change, base, tip git.ID) (git.ID, error) {
	files, err := p.Repo.Files(base, p.Dir)
	if err != nil {
		return "", err
	}
	proofs := map[string]bool{}
	for id := range change.ProvedHashes() {
		route, _ := files.Route(proof.Path(id)) // no proof was written behind a link that leads nowhere
		proofs[route.File] = true
	}
	message := change.ChoreMessage("Withdraw the proof of " + change.ID)
	return restore(ctx, p.Repo, base, tip, tip, message, func(path string) bool { return proofs[path] })
}

// restore returns a commit on parent with the files of head, but for some as they are in base.
// If none of those differs, it is head itself.
func restore(ctx context.Context, repo *git.Repo, base, head, parent git.ID, message string, which func(path string) bool) (git.ID, error) {
	deltas, err := repo.DiffCommits(base, head)
	tree, treeErr := repo.TreeOf(head)
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		if which(delta.Path) {
			edits[delta.Path] = delta.Old
		}
	}
	if err = errors.Join(err, treeErr); err != nil || len(edits) == 0 {
		return head, err
	}
	if tree, err = repo.Edit(tree, edits); err != nil {
		return "", err
	}
	return repo.Commit(ctx, tree, message, parent)
}
