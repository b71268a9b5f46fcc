// Package deliver drives changes through the pipeline until each is ready or needs a person.
//
// The scheduler asks each change for its next steps, and records the event that each step comes to. actions.go has the
// steps. It keeps nothing that is not in the record,
// so starting and resuming are the same code.
package deliver

import (
	"cmp"
	"context"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/run/preflight"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

// Request is what a person asks of a run.
type Request struct {
	source.Selection
	Options change.Options `json:"options"`
	// Retry gets the selected changes going again if they are parked, waiting or rejected.
	Retry bool `json:"retry,omitempty"`
	// Force builds the selected changes again from nothing. Their earlier work keeps a branch.
	Force bool `json:"force,omitempty"`
	// Fleet, if not nil, gives the runner in place of this machine.
	Fleet Connect `json:"-"`
	// Branch is the branch to build on; empty for the one that is checked out.
	Branch string `json:"branch,omitempty"`
	// Retarget says that a person named the branch. Only then does a change that was begun for another move to it.
	Retarget bool `json:"retarget,omitempty"`
	// AdoptBranch takes up the branches of the selected changes although Sluice did not make them.
	AdoptBranch bool `json:"adoptBranch,omitempty"`
}

// Connect returns a runner on other machines, for work on a commit. notice is told of trouble with them.
type Connect func(
	ctx context.Context, p *project.Project, settings config.Fleet, base git.ID, notice func(finding.Finding),
) (job.Runner, error)

// Outcome is what a run came to.
type Outcome struct {
	Changes []*change.Change
	// Complete says that nothing was refused, parked or left waiting.
	Complete bool
}

// Run delivers what the request selects. The Outcome holds whatever was reached, also with an error.
func Run(ctx context.Context, p *project.Project, request Request, observer Observer) (Outcome, error) {
	if err := p.NeedPerson("start a run"); err != nil {
		return Outcome{}, err
	}
	request.Selection = request.Redacted(p.Repo.Secrets)
	request.Retarget = request.Branch != ""
	target, err := p.Target(ctx, cmp.Or(request.Branch, targetOfNamed(p, request.IDs)))
	if err != nil {
		return Outcome{}, err
	}
	request.Branch = target.Branch
	if err := p.Repo.RecoverMove(ctx); err != nil {
		return Outcome{}, err
	}
	for _, notice := range preflight.Uncommitted(ctx, p) {
		observer.Notice(notice)
	}
	// Faults of the request show here, before it can be handed to another run.
	selected, err := selectWork(p, request)
	if err != nil {
		return Outcome{}, err
	}
	for _, notice := range selected.View.Spec().Unlisted(false) {
		observer.Notice(notice)
	}
	for _, item := range selected.Items {
		for _, warning := range item.Warnings {
			observer.Notice(warning)
		}
	}
	if len(selected.Items) == 0 && len(selected.View.Spec().Requirements) == 0 {
		fix := `describe one under a heading such as "## REQ-001 — Title" in ` + spec.TextFile +
			` and commit it, or: sluice run --ask "what to do"`
		return Outcome{}, finding.Usage("no_requirements", "there are no committed requirements to build", fix)
	}
	err = scheduleOrFollow(ctx, p, selected, observer)
	outcome, readErr := outcomeOf(p, selected.Items)
	return outcome, cmp.Or(err, readErr)
}

// targetOfNamed returns the branch that the named changes were all begun for, or "".
func targetOfNamed(p *project.Project, ids []string) string {
	target := ""
	for _, id := range ids {
		c, _ := p.Store.Find(id) // the selection reports an id that names nothing
		if c == nil || !keepsTarget(p, c) || target != "" && c.Target != target {
			return ""
		}
		target = c.Target
	}
	return target
}

// keepsTarget reports whether a change is under way for a branch that still exists.
func keepsTarget(p *project.Project, c *change.Change) bool {
	tip, _ := p.Repo.Tip(c.Target) // a branch that cannot be read is none to build for
	return c.Open() && c.Head() != "" && tip != ""
}

func outcomeOf(p *project.Project, items []source.Item) (Outcome, error) {
	outcome := Outcome{Complete: true}
	for _, item := range items {
		c, err := changeOf(p, item)
		if err != nil {
			return outcome, err
		}
		outcome.Changes = append(outcome.Changes, c)
		atRest := c.State == change.Ready || c.State == change.Landed || c.State == change.Rejected && !item.Named
		outcome.Complete = outcome.Complete && atRest
	}
	return outcome, nil
}

// changeOf returns an item's record, or for one that was not admitted, a change that says why.
func changeOf(p *project.Project, item source.Item) (*change.Change, error) {
	c, err := p.Store.Get(item.ID)
	if err != nil || c != nil && item.Fault == nil && (!item.Done || c.State == change.Landed) {
		return c, err
	}
	c, err = item.Draft()
	switch {
	case err != nil:
	case item.Done:
		err = c.Apply(change.FoundDone{}, time.Now())
	case item.Fault != nil:
		err = c.Apply(change.Stalled{Reason: item.Fault.Error()}, time.Now())
	}
	return c, err
}
