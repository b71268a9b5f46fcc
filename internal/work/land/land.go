// Package land is the merge queue. It merges proved changes onto the current main branch, judges
// the result, and moves the branch only to a commit that passed. It never calls an agent.
package land

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// Request is what to land: the named changes, or all that are ready.
type Request struct {
	IDs []string
	// Branch, if set, is where to land the named changes. With none named, it picks those that were built for it.
	// Otherwise each change lands on the branch that it was built for.
	Branch       string
	IgnoreClaims bool
}

// Outcome is what a landing came to. Each change that did not land has a finding.
type Outcome struct {
	Changes  []*change.Change
	Findings finding.List
}

// Land lands what it can of the request.
func Land(ctx context.Context, p *project.Project, request Request) (Outcome, error) {
	if err := p.NeedPerson("land"); err != nil {
		return Outcome{}, err
	}
	lock, err := p.Store.Lock("land")
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return Outcome{}, fmt.Errorf("wait for another landing: %w", err)
	}
	if err := p.Repo.RecoverMove(ctx); err != nil {
		return Outcome{}, err
	}
	groups, found, err := groupByTarget(ctx, p, request)
	outcome := Outcome{Findings: found}
	if err != nil || len(groups) == 0 {
		return outcome, err
	}
	if _, err := p.Repo.User(ctx); err != nil {
		return outcome, err
	}
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	judge := gate.NewJudge(p, runner)
	for _, branch := range slices.Sorted(maps.Keys(groups)) {
		request.Branch = branch
		part, err := landOn(ctx, p, judge, request, groups[branch])
		outcome.Changes = append(outcome.Changes, part.Changes...)
		outcome.Findings = append(outcome.Findings, part.Findings...)
		if err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// landOn lands changes on the request's branch.
func landOn(
	ctx context.Context, p *project.Project, judge *gate.Judge, request Request, changes []*change.Change,
) (Outcome, error) {
	const mostRounds = 5
	// A person may commit while the tests run. Then all is done again on their commit.
	for range mostRounds {
		if err := p.Repo.NeedIdleBranch(request.Branch); err != nil {
			return Outcome{}, err
		}
		q, err := newQueue(ctx, p, judge, request, changes)
		if err != nil {
			return Outcome{}, err
		}
		moved, err := q.run(ctx)
		if err != nil {
			return Outcome{}, err
		}
		if !moved {
			return q.conclude(ctx, changes)
		}
	}
	message := request.Branch + " kept moving while the merge was tested"
	return Outcome{}, finding.New("branch_busy", message, "land again when it is quieter")
}

// conclude writes each change's fate into its record.
func (q *queue) conclude(ctx context.Context, changes []*change.Change) (Outcome, error) {
	var outcome Outcome
	for _, tried := range changes {
		fate := q.fates[tried.ID]
		if fate.landed && tried.State != change.Landed {
			outcome.Findings = append(outcome.Findings, q.markOnDisk(ctx, tried)...)
		}
		c, err := q.recordFate(tried, fate)
		if err != nil {
			return outcome, fmt.Errorf("record the landing of %s: %w", tried.ID, err)
		}
		if fate.landed || c.State != change.Landed {
			outcome.Changes = append(outcome.Changes, c)
		}
		if fate.landed && fate.report == nil {
			outcome.Findings = append(outcome.Findings, finding.Note("landed_before", c.ID+" was merged already", ""))
		}
		if !fate.landed {
			message := c.ID + " did not land: " + fate.why
			outcome.Findings = append(outcome.Findings, finding.New(fate.code, message, fate.fix))
		}
	}
	return outcome, nil
}

func (q *queue) recordFate(tried *change.Change, fate fate) (*change.Change, error) {
	store := q.project.Store
	c, err := store.Update(tried.ID, func(tx *record.Tx) error {
		switch {
		case fate.landed:
			return tx.Apply(change.Merged{Into: q.branch, Commit: fate.merge})
		case fate.returned && tx.Exists() && tx.Head() == tried.Head():
			return tx.Apply(q.voided(fate))
		}
		return nil
	})
	if err == nil && fate.report != nil {
		err = store.SaveReport(c.ID, c.ID, fate.report, fate.took)
	}
	if err == nil && fate.returned {
		err = store.VoidDescendants(c.ID, "must be proved again")
	}
	return c, err
}

func (q *queue) voided(fate fate) change.Voided {
	voided := change.Voided{Reason: fate.why, Conflicts: fate.conflicts}
	if fate.report != nil {
		voided.Failure = fmt.Sprintf("It passed alone, but not together with what is now on %s:\n\n%s",
			q.branch, fate.report.Explain())
	}
	return voided
}
