package query

import (
	"sluice/internal/config"
	"sluice/internal/project"
	"sluice/internal/record"
)

// InboxItem is a change with what a person needs to decide on it.
type InboxItem struct {
	Result
	Needs   []record.Hold `json:"needs"`
	Decided []string      `json:"decided"`
	// Text is the whole of it, as in the change's inbox.md.
	Text string `json:"text"`
}

// Inbox returns the changes that wait for a person, or the named one whatever its state.
func Inbox(p *project.Project, id string) ([]InboxItem, error) {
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
		if c := r.changes[i]; c.ID == id || id == "" && (c.State == record.Waiting || c.State == record.Parked) {
			items = append(items, InboxItem{result, append([]record.Hold{}, c.Holds()...), append([]string{}, c.Decided()...), c.InboxText()})
		}
	}
	return items, nil
}
