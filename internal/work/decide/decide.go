// Package decide records a person's decisions about changes.
package decide

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// decision is what a person decides, by the name of its command.
type decision struct {
	verb string
	// target is what they typed to name a change or one of its tasks, and note their words for the log.
	target, note string
	apply        func(tx *record.Tx, by change.Decider) error
}

// record applies a decision, logs it, and tells a run in progress.
func (d decision) record(ctx context.Context, p *project.Project) (*change.Change, error) {
	if err := p.NeedPerson(d.verb); err != nil {
		return nil, err
	}
	id, task := p.Store.SplitTarget(d.target)
	found, err := p.Store.Find(id)
	if err != nil {
		return nil, err
	}
	person, err := p.Repo.User(ctx)
	if err != nil {
		return nil, err
	}
	c, err := p.Store.Update(found.ID, func(tx *record.Tx) error {
		err := d.apply(tx, change.Decider{Person: person, Channel: p.Channel(), Task: task})
		if refused, ok := errors.AsType[change.RefusedError](err); ok {
			message := fmt.Sprintf("cannot %s %s: %s", d.verb, tx.ID, refused.Why)
			return finding.New("cannot_"+d.verb, message, inbox.FirstCommand(tx.Change))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	line := record.LogLine{
		Change: c.ID, Role: "human", Agent: person, Channel: p.Channel(), Gate: d.verb,
		Result: string(c.State), Note: finding.Line(d.note, 200),
	}
	return c, errors.Join(p.Store.Log(line), p.Store.StampDecision())
}

// Answer gives a change's builder a person's words, and fresh attempts. On a change that is proved, it asks for
// another pass.
func Answer(ctx context.Context, p *project.Project, id, text string) (*change.Change, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		fix := `sluice answer ` + id + ` "what the builder should know"`
		return nil, finding.Usage("empty_answer", "the answer is empty", fix)
	}
	if p.Repo != nil {
		text = p.Repo.Secrets.Redact(text)
	}
	wasProved := false
	answer := func(tx *record.Tx, by change.Decider) error {
		wasProved = tx.Proved()
		return tx.Apply(change.Answered{Decider: by, Text: text})
	}
	c, err := decision{"answer", id, text, answer}.record(ctx, p)
	if err == nil && wasProved {
		err = p.Store.VoidDescendants(c.ID, "is being changed")
	}
	return c, err
}

// Reject drops a change. Its branch stays, and what was built on it must be proved again.
func Reject(ctx context.Context, p *project.Project, id, reason string) (*change.Change, error) {
	if NamesOffer(id) {
		return decideOffer(ctx, p, id, "reject")
	}
	reject := func(tx *record.Tx, by change.Decider) error {
		return tx.Apply(change.Dropped{Decider: by, Reason: p.Repo.Secrets.Redact(reason)})
	}
	c, err := decision{"reject", id, reason, reject}.record(ctx, p)
	if err != nil {
		return nil, err
	}
	return c, p.Store.VoidDescendants(c.ID, "was rejected")
}
