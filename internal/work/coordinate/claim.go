package coordinate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// Claiming is a request for a task and its paths.
type Claiming struct {
	// Scope holds paths and globs from the checkout's root.
	Scope                []string
	Agent, Owner, Target string
	Note                 string
	// Reclaim takes over a task that is claimed, or changes its scope.
	Reclaim bool
	// Despite says why an overlap or a divergence is accepted.
	Despite string
}

// Claim takes a task, unless its scope overlaps work in any checkout, local branch or running change.
func Claim(ctx context.Context, p *project.Project, id string, request Claiming) (o Outcome, err error) {
	o.ID = id
	err = o.editTasks(p, func(b *board.Board) error { return o.claim(ctx, p, b, request) })
	return o, err
}

func (o *Outcome) claim(ctx context.Context, p *project.Project, b *board.Board, request Claiming) error {
	t, err := b.Find(o.ID)
	if err != nil {
		return err
	}
	if t.Done {
		return finding.New("task_completed", t.ID+" is completed",
			"reopen it first: sluice board move "+t.ID+" pending")
	}
	for _, glob := range request.Scope {
		// Only a name that is there may have a space in it; anything else is prose, or two paths.
		if space := strings.LastIndexByte(glob, ' '); space >= 0 {
			if rest, _, _ := strings.Cut(glob[space:], "/"); !p.BoardFolder().Exists(glob[:space] + rest) {
				return finding.Usage("bad_scope",
					fmt.Sprintf("%q is no path here, and a scope in words is not checkable", glob),
					"give paths or globs with commas between them, and the words as --note")
			}
		}
	}
	scope, err := board.FormatScope(request.Scope)
	if err != nil {
		return err
	}
	scope = cmp.Or(scope, t.Get(board.Scope))
	if len(board.ParseScope(scope).Globs) == 0 && (!request.Reclaim || !t.Claims()) {
		return finding.Usage("usage", "a claim names the paths that it writes to",
			"sluice board claim "+t.ID+" --scope 'src/cache/**'")
	}
	wanted := t.With(board.Set(board.Scope, scope))
	verdict, held, err := weigh(ctx, p, b, wanted, request.Reclaim)
	if err != nil {
		return err
	}
	o.ID, o.Divergence, o.Findings = t.ID, &verdict.Divergence, verdict.Findings
	notes := []string{t.Get(board.Note), request.Note}
	if verdict.Findings.Failed() {
		if request.Despite == "" || slices.Contains(verdict.Against, t.ID) {
			o.Findings = nil
			return verdict.Findings
		}
		notes = append(notes, fmt.Sprintf("Claimed beside %s: %s", strings.Join(slices.Compact(verdict.Against), ", "),
			request.Despite))
		for i := range o.Findings {
			o.Findings[i].Severity, o.Findings[i].Fix = finding.Warning, ""
		}
	}
	person := ""
	if p.Repo != nil {
		person, _ = p.Repo.User(ctx) // lint advises the fields that stay empty
	}
	agent := cmp.Or(request.Agent, config.CallingAgent(), person)
	owner := cmp.Or(t.Get(board.Owner), held.Owner)
	if request.Reclaim && request.Owner != "" && owner != "" && request.Owner != owner {
		return finding.Usage("usage", "reclaiming keeps the owner, "+owner,
			"to hand it to another, also run: sluice board set "+t.ID+" --owner NAME")
	}
	if held.Agent != "" && held.Agent != agent {
		notes = append(notes, board.ReclaimNote(held.Agent)+board.Today()+".")
	}
	fields := []board.Field{
		board.Set(board.Owner, cmp.Or(request.Owner, owner, person)), board.Set(board.Agent, agent),
		board.Set(board.Scope, scope), today(),
		board.Set(board.Note, strings.TrimSpace(strings.Join(notes, " "))),
	}
	target := cmp.Or(request.Target, t.TargetRef())
	if target != "" && p.Repo != nil &&
		(request.Target != "" || t.Get(board.Base) == "") {
		base, _ := p.Repo.Resolve(target) // it may be any text
		if base == "" {
			return finding.Usage("usage", fmt.Sprintf("the target %q is no branch here", target),
				"name the branch that the work is for with --target")
		}
		fields = append(fields, board.Set(board.Target, cmp.Or(request.Target, t.Get(board.Target))),
			board.Set(board.Base, base.Short()))
	}
	for _, parent := range b.Unfinished(t) {
		o.Findings = append(o.Findings, finding.Warn("dependency_open",
			t.ID+" depends on "+parent.ID+", which is in "+string(parent.Section), ""))
	}
	o.Section = board.InProgress
	if request.Reclaim && t.Section.Active() {
		o.Section = t.Section
	}
	_, err = b.Move(t.ID, o.Section, fields...)
	return err
}

// weigh returns what stands in a claim's way. When reclaiming, the claim that is taken over does not, and is returned.
func weigh(
	ctx context.Context, p *project.Project, b *board.Board, wanted *board.Task, reclaim bool,
) (v board.Verdict, held board.Claim, err error) {
	scope := wanted.Scope().Globs
	places, err := p.Places(ctx, b, scope, func(other board.Claim) bool {
		return other.Task == wanted.ID || other.Prose || len(board.Overlapping(scope, other.Scope)) > 0
	})
	if err != nil {
		return v, held, fmt.Errorf("look at other worktrees and branches: %w", err)
	}
	places = append([]board.Place{
		{
			Claims: b.Claims(),
			Ending: "if another branch has ended that claim, merge it; " +
				"`sluice board claim --reclaim` takes a task over",
		},
	}, places...)
	for i := range places {
		at := slices.IndexFunc(places[i].Claims, func(c board.Claim) bool {
			return c.Task == wanted.ID
		})
		if at >= 0 && reclaim {
			held = places[i].Claims[at]
			places[i].Claims = slices.Delete(places[i].Claims, at, at+1)
		}
	}
	underway, err := p.Underway()
	if err != nil {
		return v, held, fmt.Errorf("list the changes under way: %w", err)
	}
	running := board.Place{Live: true, Ending: "that claim ends with `sluice land` or `sluice reject`"}
	for _, change := range underway {
		running.Claims = append(running.Claims, change.Claim)
	}
	return board.Weigh(wanted, append(places, running)), held, nil
}
