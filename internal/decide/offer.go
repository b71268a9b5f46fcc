package decide

import (
	"cmp"
	"context"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/record"
)

// NamesOffer reports whether an id is that of a decision that a builder reported, such as REQ-001/decision-1.
func NamesOffer(id string) bool { return strings.Contains(id, "/decision-") }

// settleOffer accepts or declines a reported decision. It goes to the board with its change, or at
// once, uncommitted, if that has landed.
func settleOffer(ctx context.Context, p *project.Project, id string, accept bool) (*record.Change, error) {
	kind := map[bool]string{true: "approve", false: "reject"}[accept]
	if err := p.NeedPerson(kind); err != nil {
		return nil, err
	}
	id, name := p.Store.SplitTarget(id)
	found, err := p.Store.Find(id)
	person, personErr := p.Repo.User(ctx)
	if err = cmp.Or(err, personErr); err != nil {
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
	c, err := p.Store.Update(found.ID, func(c *record.Change) error {
		for i := range c.Offers {
			if offer := &c.Offers[i]; record.OfferName(i) == name && offer.Open() && c.State != record.Rejected {
				if offer.Declined = !accept; !accept {
					return nil
				}
				offer.AcceptedBy = person
				if c.State != record.Landed && !p.OnDisk().Merged(c) {
					return nil
				}
				_, err := p.EditFilesIn(p.BoardFolder(), func() (map[string][]byte, error) { return p.WithOffers(ctx, p.BoardFolder(), c, *offer) })
				return err
			}
		}
		return finding.New("cannot_"+kind, c.ID+" has no open "+name, "sluice inbox "+c.ID)
	})
	if err != nil {
		return nil, err
	}
	return c, p.Store.Log(record.Event{Change: c.ID, Role: "human", Agent: person, Channel: p.Channel(), Gate: kind, Result: string(c.State), Note: name})
}
