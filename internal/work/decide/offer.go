package decide

import (
	"cmp"
	"context"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// NamesOffer reports whether an id is that of a decision that a builder reported, such as REQ-001/decision-1.
func NamesOffer(id string) bool { return strings.Contains(id, "/decision-") }

// decideOffer approves or rejects a reported decision. It goes to the board with its change, or at once,
// uncommitted, if that has landed.
func decideOffer(ctx context.Context, p *project.Project, id, verb string) (*change.Change, error) {
	if err := p.NeedPerson(verb); err != nil {
		return nil, err
	}
	id, name := p.Store.SplitTarget(id)
	found, err := p.Store.Find(id)
	person, personErr := p.Repo.User(ctx)
	err = cmp.Or(err, personErr)
	if err != nil {
		return nil, err
	}
	// A landing reads the offers before it merges, and would miss one accepted meanwhile.
	landing, err := p.Store.Lock("land")
	if err == nil {
		err = landing.Lock()
	}
	if err != nil {
		return nil, err
	}
	defer landing.Close()
	event := change.OfferDecided{Name: name, Person: person, Accept: verb == "approve"}
	c, err := p.Store.Update(found.ID, func(tx *record.Tx) error {
		if err := tx.Apply(event); err != nil {
			return finding.New("cannot_"+verb, err.Error(), "sluice inbox "+tx.ID)
		}
		if !event.Accept || tx.State != change.Landed && !p.OnDisk().Merged(tx.Change) {
			return nil
		}
		_, err := p.EditFilesIn(p.BoardFolder(), func() (map[string][]byte, error) {
			return p.WithOffers(ctx, p.BoardFolder(), tx.Change, *tx.Offer(name))
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, p.Store.Log(record.LogLine{
		Change: c.ID, Role: "human", Agent: person, Channel: p.Channel(),
		Gate: verb, Result: string(c.State), Note: name,
	})
}
