package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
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
	State change.State `json:"state,omitempty"`
	// Skip says why the run would leave it as it is.
	Skip string `json:"skip,omitempty"`
}

// ShowPlan returns the plan for a selection.
func ShowPlan(
	ctx context.Context, p *project.Project, selection source.Selection, options change.Options, retry bool,
) (*Plan, finding.List, error) {
	overrides := options.Overrides
	r, err := read(p, overrides)
	if err != nil {
		return nil, nil, err
	}
	plan := &Plan{
		SchemaVersion: schemaVersion, ProjectDir: p.Root, Summary: map[spec.Category]int{},
		NextSteps: []NextStep{}, Requirements: []Requirement{}, OrphanFeatures: r.view.Spec().OrphanFeatures(),
	}
	if len(selection.IDs) == 0 && selection.Ask == "" && selection.Spike == "" {
		standings, _ := r.view.Standings() // Select reports their faults
		plan.Requirements = make([]Requirement, 0, len(standings))
		for _, standing := range standings {
			plan.add(standing)
		}
	}
	items, err := source.Select(p, r.view, selection, r.settings, r.changes)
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
			next := planned(item, r.byID[item.ID], retry)
			if next.Skip == "" && next.State != change.Building && !options.IgnoreClaims {
				next.Skip = p.KeptBack(claims, item.Objective)
			}
			plan.Changes = append(plan.Changes, next)
			if next.Skip == "" {
				plan.Ceiling.Tasks += openTasks(item, r.byID[item.ID])
			}
		}
	}
	plan.Ceiling = ceiling(plan.Ceiling.Tasks, r.settings)
	return plan, r.view.Spec().Unlisted(false), nil
}

func planned(item source.Item, c *change.Change, retry bool) Planned {
	planned := Planned{
		ID: item.ID, Title: item.Objective.Title, Type: item.Objective.Type.String(), Color: item.Objective.MinColor,
		After: append([]string{}, item.Objective.After...),
	}
	if item.Standing != nil {
		planned.Category = item.Standing.Category
	}
	if c != nil && c.Hash == item.Objective.Hash && (c.State != change.Landed || item.Standing == nil) {
		planned.State = c.State
		if !planned.Color.Above(c.Color) {
			planned.Color = c.Color
			item.Objective.Why = c.WhyColor()
		}
	}
	planned.Why = cmp.Or(item.Objective.Why, "its paths are not known yet, and will decide")
	planned.Stops = planned.Color.Stops()
	switch state := planned.State; {
	case planned.Category == spec.NeedsFeature:
		planned.Skip = "no scenarios"
	case state == "" || c.Active() || retry && state != change.Ready && (item.Named || c.Open()):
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
func openTasks(item source.Item, c *change.Change) int {
	if c == nil || !c.Open() {
		return 1 + len(item.Objective.Assignments)
	}
	count := 1
	for _, t := range c.AgentTasks() {
		if t.Phase != change.Done {
			count++
		}
	}
	return count
}

func ceiling(tasks int, settings *config.Settings) Ceiling {
	each, attempts := settings.TaskAllowance(), settings.Attempts()
	if settings.Replans() {
		attempts++ // after a replan
	}
	isNative := func(a config.Agent) bool { return a.Command == "" }
	metered := slices.ContainsFunc(slices.Collect(maps.Values(settings.AgentsInUse())), isNative)
	allowance := config.Allowance{USD: each.USD * float64(tasks), Tokens: each.Tokens * int64(tasks)}
	most := Ceiling{tasks, tasks * attempts, metered, allowance}
	budget := settings.Limits.BudgetUSD
	if budget > 0 {
		most.USD = min(most.USD, budget)
	}
	return most
}
