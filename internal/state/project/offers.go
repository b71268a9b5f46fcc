package project

import (
	"context"
	"fmt"

	"sluice/internal/base/document"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
)

// WithOffers returns the board's files with decisions that a builder reported and a person accepted.
func (p *Project) WithOffers(
	ctx context.Context, source document.Source, c *change.Change, offers ...change.Offer,
) (map[string][]byte, error) {
	written := document.Overlay{Under: source, Files: map[string][]byte{}}
	if len(offers) == 0 {
		return written.Files, nil
	}
	var touched []string
	if c.Gate() != nil {
		for _, file := range c.Gate().Code[:min(len(c.Gate().Code), 8)] {
			touched = append(touched, p.InRepo(file))
		}
	}
	scope, _ := board.FormatScope(touched)           // a name that cannot be written leaves it without
	soFar, _ := source.ReadFile(board.DecisionsFile) // in a batch, that is on no branch yet
	numbers, err := p.Numbering(ctx, []string{board.DecisionsFile}, string(soFar))
	if err != nil {
		return written.Files, fmt.Errorf("number the decisions of %s: %w", c.ID, err)
	}
	for _, offer := range offers {
		id := numbers.Next(board.DecisionPrefix(source))
		origin := fmt.Sprintf("Reported by the builder of %s (%s), and accepted by %s.",
			c.ID, c.Title, offer.AcceptedBy)
		decision := board.Decision{Title: offer.Title, Rationale: offer.Why, Scope: scope, Context: origin}
		content, err := board.RecordDecision(written, id, board.Today(), decision)
		if err != nil {
			return written.Files, err
		}
		written.Files[board.DecisionsFile] = content
	}
	return written.Files, nil
}
