package deliver

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
)

// newBase is what a change is to build on: a commit that holds the target's and the heads of its unlanded parents.
type newBase struct {
	main, commit git.ID
	parents      map[string]git.ID
}

// blockedError says why a change cannot have a base yet.
type blockedError struct{ reason string }

func (e blockedError) Error() string { return e.reason }

// newBaseFor merges the target branch with the proved heads of the change's unlanded parents.
func (s *scheduler) newBaseFor(ctx context.Context, c *change.Change) (newBase, error) {
	repo := s.project.Repo
	main, err := repo.Tip(c.Target)
	if err == nil && main == "" {
		err = fmt.Errorf("the branch %s is gone", c.Target)
	}
	if err != nil {
		return newBase{}, err
	}
	view, err := s.project.At(main)
	if err != nil {
		return newBase{}, err
	}
	base := newBase{main: main, commit: main, parents: map[string]git.ID{}}
	for _, id := range c.After {
		parent, err := s.project.Store.Get(id)
		switch {
		case err != nil:
			return base, err
		case parent == nil:
			return base, blockedError{"it comes after " + id + ", which could not be started"}
		case parent.State == change.Landed || view.Merged(parent):
			continue
		case parent.State == change.Rejected:
			const reason = "it comes after %s, which is rejected; `sluice run --retry %[1]s` builds that afresh"
			return base, blockedError{fmt.Sprintf(reason, id)}
		case !parent.Proved():
			return base, blockedError{fmt.Sprintf("it comes after %s, which is %s", id, parent.State)}
		case parent.Target != c.Target:
			return base, blockedError{fmt.Sprintf("it comes after %s, which is built for %s", id, parent.Target)}
		}
		if stands, err := s.project.StandsOnTarget(ctx, parent, main); !stands || err != nil {
			reason := fmt.Sprintf("it comes after %s, whose base is no longer on %s", id, c.Target)
			return base, cmp.Or(err, error(blockedError{reason}))
		}
		base.parents[id] = parent.Head()
		if base.commit, err = s.include(ctx, c, base.commit, parent); err != nil {
			return base, err
		}
	}
	return base, nil
}

func (s *scheduler) include(ctx context.Context, c *change.Change, base git.ID, parent *change.Change) (git.ID, error) {
	repo := s.project.Repo
	if ahead, err := repo.IsAncestor(ctx, base, parent.Tip); ahead || err != nil {
		return parent.Tip, err
	}
	merged, err := repo.Merge(ctx, base, parent.Tip)
	if err != nil {
		return "", err
	}
	if len(merged.Conflicts) > 0 {
		const reason = "it comes after %s, which conflicts with other work in %s; land on %s and run again"
		return "", blockedError{fmt.Sprintf(reason, parent.ID, finding.Some(merged.Conflicts, 3), c.Target)}
	}
	return repo.Commit(ctx, merged.Tree, commitmsg.Of(c).Chore("Merge "+parent.Branch()), base, parent.Tip)
}

// sync gives a change its base, and carries the work that it has over to it.
func (s *scheduler) sync(ctx context.Context, c *change.Change) (change.Outcome, error) {
	base, err := s.newBaseFor(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := s.claims.clear(ctx, s.project, c); err != nil {
		return nil, err
	}
	conventional, err := s.needsConventional(ctx, c, base.main)
	if err != nil {
		return nil, err
	}
	if conventional != c.Conventional {
		// The base may hold merges, which need their messages in that style too.
		return change.Restyled{Conventional: conventional}, nil
	}
	if c.Head() == "" {
		// A branch of this name may be there from another tool, or from a record that was deleted.
		if c, err = s.adoptEdits(ctx, c, false); err != nil {
			return nil, err
		}
	}
	work, err := s.carry(ctx, c, base.commit)
	if err != nil {
		return nil, fmt.Errorf("move the work to its new base: %w", err)
	}
	synced := change.Synced{
		Main: base.main, Parents: base.parents, Work: work, Conflicts: s.project.AllFromRepo(work.Conflicts),
	}
	if len(c.TesterFiles) > 0 {
		moved, err := s.project.Repo.DiffCommits(c.Base(), work.Base)
		if err != nil {
			return nil, fmt.Errorf("compare the old base with the new: %w", err)
		}
		synced.Moved = git.Paths(moved)
	}
	return synced, nil
}
