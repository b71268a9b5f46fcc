package land

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// screen returns the fate of a change that need not or must not be merged, and nil for a candidate.
func (q *queue) screen(ctx context.Context, c *record.Change) (*fate, error) {
	switch {
	case c.State == record.Landed || q.view.Merged(c):
		return &fate{landed: true, merge: c.Merge}, nil
	case c.State != record.Ready:
		return new(refused("not_ready", fmt.Sprintf("it is %s, not ready", c.State), c.Choices()[0].Command)), nil
	}
	if edited, err := q.project.Store.Edited(c); errors.Is(err, record.ErrWorkGone) {
		return new(refused("work_gone", err.Error(), "`sluice run "+c.ID+"` builds it again")), nil
	} else if edited != "" || err != nil {
		return new(refused("branch_edited", c.Branch()+" has changed since it was proved", "`sluice run "+c.ID+"` proves it as it is now")), err
	}
	if held, err := q.project.Repo.IsAncestor(ctx, c.Main, q.main); err != nil {
		return nil, err
	} else if !held && c.Target != q.branch {
		return new(refused("other_branch", fmt.Sprintf("it was built on %s, which has commits that %s lacks", c.Target, q.branch),
			"`sluice land "+c.ID+"` lands it on "+c.Target)), nil
	} else if !held {
		return new(returned("main_rewritten", q.branch+" no longer holds the commit that it was built on")), nil
	}
	for _, id := range slices.Sorted(maps.Keys(c.Requirements())) {
		if err := q.view.Spec().Faults.Err(); err != nil {
			return nil, err
		}
		switch r := q.view.Spec().Get(id); {
		case r == nil || r.Deprecated():
			return new(refused("requirement_gone", "its requirement was removed or deprecated", "sluice reject "+c.ID)), nil
		case r.Hash() != c.Requirements()[id] && c.Plan != nil:
			return new(refused("requirement_changed", id+" changed after it was proved", "sluice run "+proc.Quote(c.Plan.Path))), nil
		case r.Hash() != c.Requirements()[id]:
			return new(returned("requirement_changed", "its requirement changed after it was proved")), nil
		}
	}
	if c.Plan != nil && c.Approval != nil && q.planReworded(c) {
		return new(refused("plan_changed", "its plan changed after it was approved", "sluice run "+proc.Quote(c.Plan.Path))), nil
	}
	if found, err := q.project.Unwanted(ctx, c); len(found) > 0 || err != nil {
		return new(returned("unwanted_content", "it adds "+found.String())), err
	}
	return q.screenPaths(c)
}

func (q *queue) screenPaths(c *record.Change) (*fate, error) {
	work, err := q.project.Repo.DiffCommits(c.Base, c.Head)
	if err != nil {
		return nil, err
	}
	proofs, err := q.project.Repo.DiffCommits(c.Head, c.Tip)
	if err != nil {
		return nil, err
	}
	judged, touched := q.project.AllFromRepo(git.Paths(work)), git.Paths(slices.Concat(work, proofs))
	if color := risk.ColorOf(q.settings, judged); color.Above(c.Color) {
		return new(returned("zone_raised", fmt.Sprintf("it was proved as %s, and the zones now make it %s", c.Color, color))), nil
	}
	if slices.ContainsFunc(judged, func(file string) bool { return risk.Protected(q.settings, file) }) {
		return new(returned("now_protected", "it changes files that are protected now")), nil
	}
	if held, err := q.claimed(c, touched); held != nil || err != nil {
		return held, err
	}
	if len(c.Requirements()) > 0 && q.view.Spec().Matrix != nil {
		files, err := q.project.Repo.Files(q.main, q.project.Dir)
		if err != nil {
			return nil, err
		}
		route, _ := files.Route(spec.MatrixFile) // it has just been read
		touched = append(touched, route.File)
	}
	if mine := q.checkout.InTheWay(touched); len(mine) > 0 {
		return new(refused("uncommitted_work", "it would overwrite your uncommitted "+finding.Some(mine, 5), "commit, stash or move that, then land again")), nil
	}
	return nil, nil
}

// planReworded reports whether a plan says something else now. One that is gone says nothing else.
func (q *queue) planReworded(c *record.Change) bool {
	folder, name := q.project.PlanOnDisk(c.Plan.Path)
	items, _ := q.project.Select(q.view, project.Selection{Plan: filepath.Join(string(folder), name)}, q.settings, nil)
	return items[0].Order.Plan != nil && items[0].Order.Hash != c.Hash
}
