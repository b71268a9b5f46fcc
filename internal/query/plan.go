package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// schemaVersion is the version of the JSON that plan and status print.
const schemaVersion = 1

// Plan is what a run with the same arguments would do.
type Plan struct {
	SchemaVersion  int                   `json:"schemaVersion"`
	ProjectDir     string                `json:"projectDir"`
	Total          int                   `json:"total"`
	Pending        int                   `json:"pending"`
	Summary        map[spec.Category]int `json:"summary"`
	NextSteps      []NextStep            `json:"nextSteps"`
	Requirements   []Requirement         `json:"requirements,omitzero"`
	Changes        []Planned             `json:"changes,omitzero"`
	OrphanFeatures []string              `json:"orphanFeatures"`
	Ceiling        Ceiling               `json:"ceiling"`
}

// Ceiling is the most that the run may consume.
type Ceiling struct {
	Tasks        int `json:"tasks"`
	BuilderCalls int `json:"builderCalls"`
	// Metered is false where every agent is a command, which reports neither cost nor tokens.
	Metered bool `json:"metered"`
	config.Allowance
}

// NextStep is advice on a pending requirement.
type NextStep struct {
	Requirement string        `json:"requirement"`
	Category    spec.Category `json:"category"`
	Hint        string        `json:"hint"`
}

// Planned is a change that the run would take up, parents first.
type Planned struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Category spec.Category `json:"category,omitempty"`
	Type     string        `json:"type"`
	// Color is the least that it will have.
	Color risk.Color `json:"color"`
	Why   string     `json:"why"`
	Stops string     `json:"stops"`
	After []string   `json:"after"`
	// State is empty for a change that has not been started.
	State record.State `json:"state,omitempty"`
	// Skip says why the run would leave it as it is.
	Skip string `json:"skip,omitempty"`
}

// ShowPlan returns the plan for a selection.
func ShowPlan(ctx context.Context, p *project.Project, selection project.Selection, options record.Options, retry bool) (*Plan, finding.List, error) {
	overrides := options.Overrides
	r, err := read(p, overrides)
	if err != nil {
		return nil, nil, err
	}
	plan := &Plan{SchemaVersion: schemaVersion, ProjectDir: p.Root, Summary: map[spec.Category]int{}, NextSteps: []NextStep{}, Requirements: []Requirement{}}
	plan.OrphanFeatures = r.view.Spec().OrphanFeatures()
	if len(selection.IDs) == 0 && selection.Ask == "" && selection.Spike == "" {
		standings, _ := r.view.Standings() // Select reports their faults
		plan.Requirements = slices.Grow(plan.Requirements, len(standings))
		for _, standing := range standings {
			plan.add(standing)
		}
	}
	items, err := p.Select(r.view, selection, r.settings, r.changes)
	if err != nil {
		return nil, nil, err
	}
	claims, err := p.Claims(ctx)
	if err != nil {
		return nil, nil, err
	}
	plan.Changes = make([]Planned, 0, len(items))
	for _, item := range items {
		if item.Standing != nil && len(selection.IDs) > 0 {
			plan.add(*item.Standing)
		}
		if !item.Done {
			change := planned(item, r.byID[item.ID], retry)
			if change.Skip == "" && change.State != record.Building && !options.IgnoreClaims {
				change.Skip = p.KeptBack(claims, item.Order)
			}
			if plan.Changes = append(plan.Changes, change); change.Skip == "" {
				plan.Ceiling.Tasks += openTasks(item, r.byID[item.ID])
			}
		}
	}
	plan.Ceiling = ceiling(plan.Ceiling.Tasks, r.settings)
	return plan, r.view.Spec().Unlisted(false), nil
}

func planned(item project.Item, c *record.Change, retry bool) Planned {
	planned := Planned{ID: item.ID, Title: item.Order.Title, Type: item.Order.Type.String(), Color: item.Order.MinColor, After: append([]string{}, item.Order.After...)}
	if item.Standing != nil {
		planned.Category = item.Standing.Category
	}
	if c != nil && c.Hash == item.Order.Hash && (c.State != record.Landed || item.Standing == nil) {
		if planned.State = c.State; !planned.Color.Above(c.Color) {
			planned.Color, item.Order.Why = c.Color, c.WhyColor()
		}
	}
	planned.Why, planned.Stops = cmp.Or(item.Order.Why, "its paths are not known yet, and will decide"), planned.Color.Stops()
	switch state := planned.State; {
	case planned.Category == spec.NeedsFeature:
		planned.Skip = "no scenarios"
	case state == "" || c.Active() || retry && state != record.Ready && (item.Named || c.Open()):
	default:
		planned.Skip = string(state)
	}
	return planned
}

func (p *Plan) add(s project.Standing) {
	const mostSteps = 5
	p.Requirements = append(p.Requirements, requirementOf(s))
	p.Total++
	p.Summary[s.Category]++
	if s.Category == spec.Done {
		return
	}
	p.Pending++
	if len(p.NextSteps) < mostSteps {
		p.NextSteps = append(p.NextSteps, NextStep{s.ID, s.Category, s.Category.Hint()})
	}
}

// openTasks counts the tasks that agents may still be called for, the closing one too.
func openTasks(item project.Item, c *record.Change) int {
	count := 1 + len(item.Order.Variants)
	if item.Origin == record.FromPlan && c != nil {
		for _, t := range c.Graph() {
			if !t.Integrated && !t.Manual {
				count++
			}
		}
	}
	return count
}

func ceiling(tasks int, settings *config.Settings) Ceiling {
	each, attempts := settings.TaskAllowance(), settings.Attempts()
	if settings.Replans() {
		attempts++ // after a replan
	}
	metered := slices.ContainsFunc(slices.Collect(maps.Values(settings.AgentsInUse())), func(a config.Agent) bool { return a.Command == "" })
	most := Ceiling{tasks, tasks * attempts, metered, config.Allowance{USD: each.USD * float64(tasks), Tokens: each.Tokens * int64(tasks)}}
	if budget := settings.Limits.BudgetUSD; budget > 0 {
		most.USD = min(most.USD, budget)
	}
	return most
}
