package query

import (
	"cmp"
	"maps"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/plan"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

// PlanFile is what a run of a plan file would do.
type PlanFile struct {
	SchemaVersion int         `json:"schemaVersion"`
	ID            string      `json:"id"`
	Title         string      `json:"title"`
	Format        plan.Format `json:"format"`
	Color         risk.Color  `json:"color"`
	Why           string      `json:"why"`
	Stops         string      `json:"stops"`
	// Tasks holds every task in the file. Pending counts those that are still to be finished.
	Tasks   []PlanTask `json:"tasks"`
	Pending int        `json:"pending"`
	// Waves holds what would be dispatched. The members of a wave can run together.
	Waves [][]Dispatch `json:"waves"`
	// Commands are what every gate runs, and Verify what the finished branch must pass besides.
	Commands []string `json:"commands"`
	Verify   []string `json:"verify"`
	// Calls is how many agent calls it takes if nothing is sent back.
	Calls   Calls   `json:"calls"`
	Ceiling Ceiling `json:"ceiling"`
}

// PlanTask is a task as the file has it.
type PlanTask struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Done   bool     `json:"done"`
	Paths  []string `json:"paths"`
	After  []string `json:"after"`
	Manual bool     `json:"manual"`
}

// Dispatch is what one builder, or a person, is given.
type Dispatch struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Tasks  int      `json:"tasks"`
	After  []string `json:"after"`
	Verify []string `json:"verify"`
	Manual bool     `json:"manual"`
}

// Calls counts agent calls by role.
type Calls struct {
	Builders  int `json:"builders"`
	Reviewers int `json:"reviewers"`
}

// ShowPlanFile reads a plan, and returns it with all that its pre-flight finds.
func ShowPlanFile(
	p *project.Project, selection source.Selection, options change.Options,
) (*PlanFile, finding.List, error) {
	r, err := read(p, options.Overrides)
	if err != nil {
		return nil, nil, err
	}
	items, err := source.Select(p, r.view, selection, r.settings, r.changes)
	item := items[0]
	if item.Objective.Plan == nil {
		return nil, nil, err
	}
	shown := &PlanFile{
		SchemaVersion: schemaVersion, ID: item.ID, Title: item.Objective.Title,
		Format: item.Plan.Format, Color: item.Objective.MinColor,
		Waves: waves(item.Objective.Assignments), Commands: []string{}, Verify: append([]string{}, item.Plan.Verify...),
	}
	for _, task := range item.Plan.Tasks {
		paths := append([]string{}, task.Paths...)
		after := append([]string{}, task.After...)
		shown.Tasks = append(shown.Tasks, PlanTask{task.ID, task.Title, task.Done, paths, after, task.Manual})
	}
	for _, open := range item.Objective.Assignments {
		shown.Pending += len(open.Covers)
	}
	commands := r.settings.GateCommands()
	for _, key := range slices.Sorted(maps.Keys(commands)) {
		shown.Commands = append(shown.Commands, commands[key])
	}
	if !item.Done {
		// Without paths to go by, a plan is expected to touch code.
		if len(item.Objective.Planned) == 0 {
			shown.Color = risk.Highest(shown.Color, risk.Yellow)
		}
		shown.Why, shown.Stops = cmp.Or(item.Objective.Why, "it is expected to touch code"), shown.Color.Stops()
		options.Depth = r.settings.Review.Depth
		c, err := item.Preview(r.byID[item.ID])
		if err != nil {
			return nil, nil, err
		}
		shown.Calls.Builders, shown.Calls.Reviewers = c.ExpectedCalls(options, shown.Color)
		shown.Ceiling = ceiling(shown.Calls.Builders+1, r.settings)
	}
	return shown, item.Warnings, nil
}

func waves(open []change.Assignment) [][]Dispatch {
	all, waveOf := [][]Dispatch{}, map[string]int{}
	for _, a := range open {
		wave := 0
		for _, id := range a.After {
			wave = max(wave, waveOf[id]+1)
		}
		waveOf[a.ID] = wave
		if wave == len(all) {
			all = append(all, nil)
		}
		after := append([]string{}, a.After...)
		verify := append([]string{}, a.Verify...)
		all[wave] = append(all[wave], Dispatch{a.ID, a.Title, len(a.Covers), after, verify, a.Manual})
	}
	return all
}
