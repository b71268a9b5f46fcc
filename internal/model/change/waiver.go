package change

import (
	"slices"

	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// ReviewerMayGrant reports whether a waiver is within a reviewer's power.
func (c *Change) ReviewerMayGrant(w proof.Waiver) bool {
	return c.Color != risk.Red && (!w.ExcusesRequirement() || len(c.Delivers) == 0)
}

// Waivers returns the waivers that the merge gate's verdict depends on, with who granted them.
func (c *Change) Waivers() []proof.Waiver {
	waivers := []proof.Waiver{}
	if c.Gate() == nil {
		return waivers
	}
	review := c.Review()
	for _, w := range c.Gate().Waivers {
		switch {
		case w.GrantedBy != "":
		case review != nil && review.OK && c.ReviewerMayGrant(w) && w.IsAmong(review.Granted):
			w.GrantedBy = "reviewer"
		case c.Approval != nil:
			w.GrantedBy, w.Channel = c.Approval.By, c.Approval.Channel
		}
		waivers = append(waivers, w)
	}
	return waivers
}

// requestWaivers adds a builder's requests. What a person waived was for the previous head, and becomes a mere
// request too.
func (c *Change) requestWaivers(requests []proof.Waiver) {
	for i := range c.WaiverRequests {
		c.WaiverRequests[i].GrantedBy = ""
	}
	for _, request := range requests {
		c.putWaiver(request)
	}
}

// putWaiver adds a waiver, in place of one with the same name.
func (c *Change) putWaiver(waiver proof.Waiver) {
	others := slices.DeleteFunc(c.WaiverRequests, func(w proof.Waiver) bool { return w.Is(waiver.Name) })
	c.WaiverRequests = append(others, waiver) //nolint:gocritic // others shares its array
}

func (c *Change) wasRequested(waiver proof.Waiver) bool {
	return slices.ContainsFunc(c.WaiverRequests, func(w proof.Waiver) bool { return w.Is(waiver.Name) })
}
