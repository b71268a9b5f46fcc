package land

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

// screen returns the fate of a change that need not or must not be merged, and nil for a candidate.
func (q *queue) screen(ctx context.Context, c *change.Change) (*fate, error) {
	switch {
	case c.State == change.Landed && c.Recipe.Ending == change.ProofAndMerge && !q.view.Files.Exists(proof.Path(c.ID)):
		why := fmt.Sprintf("it landed on %s once, and %s does not hold it", c.Target, q.branch)
		return new(refused("landed_and_gone", why, "`sluice run "+c.ID+"` builds it again")), nil
	case c.State == change.Landed || q.view.Merged(c):
		return &fate{landed: true, merge: c.Merge}, nil
	case c.State != change.Ready:
		return new(refused("not_ready", fmt.Sprintf("it is %s, not ready", c.State), inbox.FirstCommand(c))), nil
	}
	edited, err := q.project.Store.Edited(c)
	if errors.Is(err, record.ErrWorkGone) {
		return new(refused("work_gone", err.Error(), "`sluice run "+c.ID+"` builds it again")), nil
	}
	if edited != "" || err != nil {
		fix := "`sluice run " + c.ID + "` proves it as it is now"
		return new(refused("branch_edited", c.Branch()+" has changed since it was proved", fix)), err
	}
	held, err := q.project.Repo.IsAncestor(ctx, c.Main, q.main)
	switch {
	case err != nil:
		return nil, err
	case !held && c.Target != q.branch:
		why := fmt.Sprintf("it was built on %s, which has commits that %s lacks", c.Target, q.branch)
		return new(refused("other_branch", why, "`sluice land "+c.ID+"` lands it on "+c.Target)), nil
	case !held:
		return new(returned("main_rewritten", q.branch+" no longer holds the commit that it was built on")), nil
	}
	outdated, err := q.screenWording(c)
	if outdated != nil || err != nil {
		return outdated, err
	}
	found, err := q.project.Unwanted(ctx, c)
	if len(found) > 0 || err != nil {
		return new(returned("unwanted_content", "it adds "+found.String())), err
	}
	return q.screenPaths(c)
}

// screenWording returns the fate of a change that was built to something that has changed since.
func (q *queue) screenWording(c *change.Change) (*fate, error) {
	reworded := false
	for id, hash := range c.Delivers {
		if err := q.view.Spec().Faults.Err(); err != nil {
			return nil, err
		}
		r := q.view.Spec().Get(id)
		if r == nil || r.Deprecated() {
			const why = "its requirement was removed or deprecated"
			return new(refused("requirement_gone", why, "sluice reject "+c.ID)), nil
		}
		reworded = reworded || r.Hash() != hash
	}
	obstacle := source.Of(c).Obstacle(q.landing(q.main), c)
	if obstacle != nil {
		return new(refused(obstacle.Code, obstacle.Why, obstacle.Fix)), nil
	}
	if reworded {
		return new(returned("requirement_changed", "its requirement changed after it was proved")), nil
	}
	return nil, nil
}

func (q *queue) screenPaths(c *change.Change) (*fate, error) {
	work, err := q.project.Repo.DiffCommits(c.Base(), c.Head())
	if err != nil {
		return nil, err
	}
	proofs, err := q.project.Repo.DiffCommits(c.Head(), c.Tip)
	if err != nil {
		return nil, err
	}
	judged, touched := q.project.AllFromRepo(git.Paths(work)), git.Paths(slices.Concat(work, proofs))
	color := risk.ColorOf(q.settings, judged)
	if color.Above(c.Color) {
		why := fmt.Sprintf("it was proved as %s, and the zones now make it %s", c.Color, color)
		return new(returned("zone_raised", why)), nil
	}
	if slices.ContainsFunc(judged, func(file string) bool { return risk.Protected(q.settings, file) }) {
		return new(returned("now_protected", "it changes files that are protected now")), nil
	}
	held, err := q.claimed(c, touched)
	if held != nil || err != nil {
		return held, err
	}
	if len(c.Delivers) > 0 && q.view.Spec().Matrix != nil {
		files, err := q.project.Repo.Files(q.main, q.project.Dir)
		if err != nil {
			return nil, err
		}
		route, _ := files.Route(spec.MatrixFile) // it has just been read
		touched = append(touched, route.File)
	}
	mine := q.checkout.InTheWay(touched)
	if len(mine) > 0 {
		why := "it would overwrite your uncommitted " + finding.Some(mine, 5)
		return new(refused("uncommitted_work", why, "commit that or move it away, then land again")), nil
	}
	return nil, nil
}

// claimed returns the fate of a change that touches what somebody has claimed on the board.
func (q *queue) claimed(c *change.Change, touched []string) (*fate, error) {
	if q.ignoreClaims || c.Options.IgnoreClaims {
		return nil, nil
	}
	claims, err := q.claims()
	if why := project.InTheWay(claims, c.Objective, touched); why != "" {
		return new(refused("claimed", why, "land it once that claim is released, or now with --ignore-claims")), err
	}
	return nil, err
}
