package query

import (
	"context"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// Morning returns the changes that a person can move on: those that wait, and then those that are ready.
func Morning(p *project.Project) ([]Result, error) {
	r, err := read(p, config.Overrides{})
	if err != nil {
		return nil, err
	}
	var waiting, ready []*change.Change
	for _, c := range r.changes {
		if inbox.NeedsPerson(c) {
			waiting = append(waiting, c)
		} else if c.State == change.Ready {
			ready = append(ready, c)
		}
	}
	return Results(append(waiting, ready...)), nil
}

// Evidence is all that a person needs to decide on a change.
type Evidence struct {
	Result
	// Head is the commit that this is about.
	Head  git.ID        `json:"head"`
	Needs []change.Hold `json:"needs"`
	// LandsAfter names the changes that it is built on, and that have not landed.
	LandsAfter []string       `json:"landsAfter"`
	Asked      []Wording      `json:"asked"`
	Gained     []string       `json:"gained"`
	BuildOnly  bool           `json:"buildOnly"`
	Waivers    []proof.Waiver `json:"waivers"`
	// Survivors shows the faults that the tests miss, and Caveats what else the probing leaves open.
	Survivors []string `json:"survivors"`
	Caveats   []string `json:"caveats"`
	// Scenarios says of each scenario what stands for it.
	Scenarios []string `json:"scenarios"`
	// Exceptions holds what it tells security scanners to overlook.
	Exceptions []string       `json:"exceptions"`
	Review     *change.Review `json:"review"`
	Decided    []string       `json:"decided"`
	Diff       string         `json:"diff"`
	Actions    []Action       `json:"actions"`
}

// Wording is what a requirement, a task or an ask says.
type Wording struct {
	Title     string   `json:"title"`
	Text      string   `json:"text"`
	Scenarios []string `json:"scenarios"`
}

// Action is a choice for the page, which needs its parts.
type Action struct {
	inbox.Choice
	Verb   string `json:"verb"`
	Target string `json:"target"`
}

// ShowEvidence returns a change with its evidence. Its requirements are worded as they were when it was built.
func ShowEvidence(ctx context.Context, p *project.Project, id string) (*Evidence, error) {
	const longestDiff = 500_000
	if err := p.NeedRepo(); err != nil {
		return nil, err
	}
	c, err := p.Store.Find(id)
	if err != nil {
		return nil, err
	}
	e := &Evidence{
		Result: Results([]*change.Change{c})[0], Head: c.Head(), Needs: append([]change.Hold{}, c.Holds()...),
		Asked: []Wording{}, Scenarios: []string{},
		Gained: []string{}, Waivers: c.Waivers(), Exceptions: []string{}, Review: c.Review(),
		Decided: append([]string{}, inbox.Decided(c)...), Actions: []Action{},
		Survivors: []string{}, Caveats: []string{},
	}
	e.LandsAfter = append([]string{}, slices.DeleteFunc(slices.Sorted(maps.Keys(c.Parents)), func(id string) bool {
		parent, _ := p.Store.Get(id) // landing reports a record that cannot be read
		return parent != nil && parent.State == change.Landed
	})...)
	for _, choice := range e.Next {
		e.Actions = append(e.Actions, Action{choice, choice.Verb, choice.Target})
	}
	if c.Gate() != nil {
		e.Scenarios = append(e.Scenarios, proof.ScenarioLines(c.Gate().Scenarios, 200)...)
		e.Gained = append(e.Gained, c.Gate().Gained...)
		e.BuildOnly = c.Gate().ShowsOnlyBuildFailure()
		e.Survivors = append(e.Survivors, c.Gate().Probe.ShowSurvivors()...)
		e.Caveats = append(e.Caveats, c.Gate().Probe.Caveats()...)
		e.Exceptions = append(e.Exceptions, c.Gate().Exceptions...)
	}
	if c.Ask != "" || c.Plan != nil {
		asked := Wording{Title: c.Title, Text: c.Ask, Scenarios: []string{}}
		for _, t := range c.Graph() {
			asked.Text += "\n" + t.ID + " " + t.Title
		}
		e.Asked = append(e.Asked, asked)
	}
	view, err := p.At(c.Main)
	if err != nil { // it has not started, or its commits were pruned
		view = p.OnDisk()
	}
	for _, id := range slices.Sorted(maps.Keys(c.Delivers)) {
		r := view.Spec().Get(id)
		if r != nil {
			e.Asked = append(e.Asked, wordingOf(r))
		}
	}
	if c.HasWork() {
		patch, err := p.Repo.Patch(ctx, c.Base(), c.Head(), 3)
		e.Diff = finding.Head(patch, longestDiff)
		if err != nil || len(patch) > longestDiff {
			e.Diff += "\nThis is not the whole diff. See: git diff " + c.Base().Short() + " " + c.Head().Short()
		}
	}
	return e, nil
}

// ShowWording returns what a requirement says.
func ShowWording(p *project.Project, id string) (Wording, error) {
	view := p.OnDisk()
	if r := view.Spec().Get(id); r != nil {
		return wordingOf(r), nil
	}
	return Wording{}, view.Unknown(id)
}

func wordingOf(r *spec.Requirement) Wording {
	w := Wording{Title: r.ID + " " + r.Title, Text: r.Text, Scenarios: []string{}}
	for _, file := range r.Gherkin() {
		w.Scenarios = append(w.Scenarios, file.Value)
	}
	return w
}
