package query

import (
	"context"

	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
)

// InboxForAgent is Inbox for an agent: without what hidden tests said.
func InboxForAgent(ctx context.Context, p *project.Project, id string) ([]InboxItem, error) {
	items, err := Inbox(ctx, p, id)
	for i, item := range items {
		c, err := p.Store.Find(item.ID)
		if err != nil {
			return nil, err
		}
		if c.Gate() != nil && c.Gate().RemovePrivate() {
			items[i].Text = inbox.Text(c)
		}
	}
	return items, err
}
