package change

import (
	"fmt"
	"slices"

	"sluice/internal/base/finding"
)

// Offer is a durable decision that a builder reported. It holds nothing up, and is written to the board only if a
// person accepts it.
type Offer struct {
	Title      string `json:"title"`
	Why        string `json:"why"`
	AcceptedBy string `json:"acceptedBy,omitempty"`
	Declined   bool   `json:"declined,omitempty"`
}

// NamedOffer is an offer with the name that commands know it by.
type NamedOffer struct {
	Name string
	Offer
}

// Undecided returns the offers that nobody has decided on.
func (c *Change) Undecided() []NamedOffer {
	var undecided []NamedOffer
	for i, offer := range c.Offers {
		if offer.AcceptedBy == "" && !offer.Declined {
			undecided = append(undecided, NamedOffer{offerName(i), offer})
		}
	}
	return undecided
}

// Accepted returns the offers that a person has accepted.
func (c *Change) Accepted() []Offer {
	return slices.DeleteFunc(slices.Clone(c.Offers), func(o Offer) bool { return o.AcceptedBy == "" })
}

// Offer returns the offer with a name, or nil.
func (c *Change) Offer(name string) *Offer {
	for i := range c.Offers {
		if offerName(i) == name {
			return &c.Offers[i]
		}
	}
	return nil
}

func offerName(index int) string { return fmt.Sprintf("decision-%d", index+1) }

// addOffer keeps a reported decision, unless it is there already.
func (c *Change) addOffer(offer Offer) {
	const most = 10
	title := finding.Line(offer.Title, 160)
	if len(c.Offers) < most && !slices.ContainsFunc(c.Offers, func(o Offer) bool { return o.Title == title }) {
		c.Offers = append(c.Offers, Offer{Title: title, Why: finding.Line(offer.Why, 1000)})
	}
}

// OfferDecided accepts or declines an offer. That can be done after the change has landed.
type OfferDecided struct {
	Name, Person string
	Accept       bool
}

func (e OfferDecided) applyTo(c *Change) error {
	offer := c.Offer(e.Name)
	if offer == nil || offer.AcceptedBy != "" || offer.Declined || c.State == Rejected {
		return RefusedError{c.ID + " has no open " + e.Name}
	}
	if e.Accept {
		offer.AcceptedBy = e.Person
	} else {
		offer.Declined = true
	}
	return nil
}
