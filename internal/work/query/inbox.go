package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
)

// InboxItem is a change with what a person needs to decide on it.
type InboxItem struct {
	Result
	Needs   []change.Hold `json:"needs"`
	Decided []string      `json:"decided"`
	// Text is the whole of it, as in the change's inbox.md.
	Text string `json:"text"`
	// Diff is the start of its diff, for a change that was asked for by id.
	Diff string `json:"diff,omitempty"`
}

// Inbox returns the changes that wait for a person, or the named one whatever its state.
func Inbox(ctx context.Context, p *project.Project, id string) ([]InboxItem, error) {
	if err := p.NeedRepo(); err != nil {
		return nil, err
	}
	r, err := read(p, config.Overrides{})
	if err != nil {
		return nil, err
	}
	if id != "" {
		named, err := p.Store.Find(id)
		if err != nil {
			return nil, err
		}
		id = named.ID
	}
	items := []InboxItem{}
	for i, result := range Results(r.changes) {
		c := r.changes[i]
		if c.ID == id || id == "" && inbox.NeedsPerson(c) {
			holds := append([]change.Hold{}, c.Holds()...)
			decided := append([]string{}, inbox.Decided(c)...)
			items = append(items, InboxItem{result, holds, decided, inbox.Text(c), ""})
			if id != "" && c.HasWork() {
				const lines = 40
				patch, _ := p.Repo.Patch(ctx, c.Base(), c.Head(), 2) // its commits may have been pruned since
				shown := slices.Collect(strings.Lines(patch))
				items[0].Diff = strings.Join(shown[:min(len(shown), lines)], "")
				if len(shown) > lines {
					items[0].Diff += fmt.Sprintf("… and %d more lines", len(shown)-lines)
				}
			}
		}
	}
	return items, nil
}
