package project

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
)

// Claims returns the claims of people and their agents, on this board and in all other places.
func (p *Project) Claims(ctx context.Context) ([]board.Claim, error) {
	if !p.BoardFolder().Exists(board.Dir) {
		return nil, nil
	}
	own, err := board.Read(p.BoardFolder())
	if err != nil {
		return nil, err
	}
	claims := own.Claims()
	places, err := p.Places(ctx, own, nil, func(board.Claim) bool { return true })
	for _, place := range places {
		for _, claim := range place.Claims {
			if !slices.ContainsFunc(claims, claim.Same) {
				claims = append(claims, claim)
			}
		}
	}
	return claims, err
}

// InTheWay returns why some claim keeps a change from files of the repository, or "".
func InTheWay(claims []board.Claim, c change.Objective, files []string) string {
	for _, claim := range claims {
		if c.BoardTask != "" && strings.EqualFold(claim.Task, c.BoardTask) {
			return "its task is claimed: " + claim.String()
		}
		if shared := board.Overlapping(files, claim.Scope); len(shared) > 0 {
			return fmt.Sprintf("%s is claimed: %s", finding.Some(shared, 3), claim)
		}
	}
	return ""
}

// KeptBack is InTheWay for work that has not started, by the paths that it plans or names.
func (p *Project) KeptBack(claims []board.Claim, order change.Objective) string {
	if len(claims) == 0 {
		return ""
	}
	var paths []string
	for _, file := range append(board.PathsIn(order.Ask), order.Planned...) {
		paths = append(paths, p.InRepo(file))
	}
	return InTheWay(claims, order, paths)
}

// Underway is a change of Sluice that has started and has not landed.
type Underway struct {
	*change.Change
	Claim board.Claim
}

// Underway returns the changes of all the repository's projects that count as claims. Each holds the
// paths that it plans, and those that it has touched.
func (p *Project) Underway() ([]Underway, error) {
	if p.Store == nil {
		return nil, nil
	}
	changes, err := p.Store.All()
	var underway []Underway
	for _, c := range changes {
		if !c.Open() || c.State == change.Draft {
			continue
		}
		if main, _ := p.Repo.Tip(c.Target); main != "" { // without its branch, it cannot have been merged
			if files, err := p.Repo.Files(main, c.Project); err == nil && NewView(files).Merged(c) {
				continue
			}
		}
		scope := []string{}
		for _, file := range c.Planned {
			scope = append(scope, path.Join(c.Project, file))
		}
		for _, t := range c.Tasks {
			if t.HasCommits() {
				deltas, _ := p.Repo.DiffCommits(t.Base, t.Head) // its commits may have been pruned
				for _, delta := range deltas {
					if !strings.Contains(delta.Path, proof.Dir) {
						scope = append(scope, delta.Path)
					}
				}
			}
		}
		slices.Sort(scope)
		underway = append(underway, Underway{c, board.Claim{
			Task: cmp.Or(c.BoardTask, c.ID), Title: c.Title, Agent: board.SluiceAgent, Scope: slices.Compact(scope),
			Updated: c.Updated.Local().Format(time.DateOnly), Where: "on " + c.Branch(),
		}})
	}
	return underway, err
}
