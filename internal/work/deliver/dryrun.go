package deliver

import (
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/model/inbox"
	"sluice/internal/run/preflight"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

// Briefing is what one builder would be told.
type Briefing struct {
	ID     string `json:"id"`
	Task   string `json:"task"`
	Prompt string `json:"prompt"`
}

// DryRun returns the prompts that Run would send first. It records nothing and runs no command.
func DryRun(ctx context.Context, p *project.Project, request Request) ([]Briefing, finding.List, error) {
	selected, found, err := look(ctx, p, request)
	if err != nil {
		return nil, nil, err
	}
	briefings := []Briefing{}
	for _, item := range selected.Items {
		found = append(found, finding.From(item.Fault)...)
		if !selected.mayNeedWork(item) {
			continue
		}
		own, err := selected.briefings(item)
		if err != nil {
			return nil, found, err
		}
		briefings = append(briefings, own...)
	}
	return briefings, found, nil
}

func (s *selection) briefings(item source.Item) ([]Briefing, error) {
	recorded := s.Recorded[item.ID]
	if s.forces(item) {
		recorded = nil
	}
	c, err := item.Preview(recorded)
	if err != nil {
		return nil, err
	}
	var briefings []Briefing
	for _, t := range c.Tasks {
		if t.Built() || t.Manual {
			continue
		}
		settings := s.Settings.Protecting(c.ProtectedFrom(t))
		given, err := prompt.Builder(prompt.Subject{View: s.View, Settings: settings, Change: c, Task: t})
		if err != nil {
			return nil, err
		}
		briefings = append(briefings, Briefing{c.ID, t.ID, given.Text})
	}
	return briefings, nil
}

// WouldWork reports whether a run of some ids, or of all that is pending, has anything to do. What would keep it
// from doing that is an error.
func WouldWork(ctx context.Context, p *project.Project, ids []string) (bool, finding.List, error) {
	if err := p.NeedPerson("start a run"); err != nil {
		return false, nil, err
	}
	selected, notices, err := look(ctx, p, Request{Selection: source.Selection{IDs: ids}})
	if err != nil {
		return false, notices, err
	}
	if selected.hasWork() {
		return true, notices, selected.preflight(ctx, p)
	}
	var held finding.List
	for _, item := range selected.Items {
		if c := selected.Recorded[item.ID]; c != nil && !item.Done {
			message := fmt.Sprintf("%s is %s, so a run would do nothing", c.ID, c.State)
			fix := "a person goes on with: " + inbox.FirstCommand(c)
			held = append(held, finding.New("needs_person", message, fix))
		} else {
			held = append(held, finding.From(item.Fault)...)
		}
	}
	return false, notices, held.Err()
}

// look resolves a request as a run would, with what the run would warn of.
func look(ctx context.Context, p *project.Project, request Request) (*selection, finding.List, error) {
	target, err := p.Target(ctx, request.Branch)
	if err != nil {
		return nil, nil, err
	}
	request.Branch = target.Branch
	selected, err := selectWork(p, request)
	return selected, preflight.Uncommitted(ctx, p), err
}
