// Package query answers the commands that only read. They work on the files as they are,
// committed or not, and run no project command.
package query

import (
	"slices"
	"strings"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
)

// reading is the project on disk, with its record.
type reading struct {
	view     *project.View
	settings *config.Settings
	changes  []*change.Change
	byID     map[string]*change.Change
}

func read(p *project.Project, overrides config.Overrides) (*reading, error) {
	r := &reading{view: p.OnDisk(), byID: map[string]*change.Change{}}
	settings, err := r.view.Settings()
	if err != nil {
		return nil, err
	}
	r.settings = settings.With(overrides)
	if r.changes, err = p.Changes(); err != nil {
		return nil, err
	}
	for _, c := range r.changes {
		r.byID[c.ID] = c
		// The record catches up at the next run or land. On the change's own branch the proof is no news.
		if r.view.Merged(c) && mergedInto(p, c) {
			if err := c.Apply(change.Merged{Into: c.Target, ByHand: true}, time.Now()); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func mergedInto(p *project.Project, c *change.Change) bool {
	tip, err := p.Repo.Tip(c.Target)
	if tip == "" || err != nil {
		return true
	}
	view, err := p.At(tip)
	return err == nil && view.Merged(c)
}

// Result is a change in brief.
type Result struct {
	ID     string       `json:"id"`
	Title  string       `json:"title"`
	State  change.State `json:"state"`
	Branch string       `json:"branch"`
	// Target is the branch that it lands on.
	Target   string     `json:"target"`
	Attempts int        `json:"attempts"`
	Reason   string     `json:"reason"`
	Color    risk.Color `json:"color"`
	// Why says what gives it that color, and Stops what it will need a person for.
	Why   string       `json:"why"`
	Stops string       `json:"stops"`
	Usage change.Usage `json:"usage"`
	// Strength says in one line how strong its evidence is, once it is proved.
	Strength string `json:"strength,omitempty"`
	// LeftOut counts what its proof says nothing about, and Reviewed says that a reviewer has read it.
	LeftOut  string `json:"leftOut,omitempty"`
	Reviewed bool   `json:"reviewed"`
	// Waits holds every reason for which it needs a person, and Notes counts what was decided without one.
	Waits []string `json:"waits"`
	Notes int      `json:"notes"`
	// Next holds the commands that move it on.
	Next []inbox.Choice `json:"next"`
}

// Results sums changes up.
func Results(changes []*change.Change) []Result {
	results := make([]Result, len(changes))
	for i, c := range changes {
		waits := []string{}
		for _, hold := range c.Holds() {
			waits = append(waits, hold.Reason)
		}
		results[i] = Result{
			ID: c.ID, Title: c.Title, State: c.Shown(), Branch: c.Branch(), Target: c.Target,
			Attempts: c.Attempts(), Reason: c.Reason, Color: c.Color, Why: c.WhyColor(), Stops: c.Color.Stops(),
			Usage: c.Usage, Waits: waits, Notes: len(inbox.Decided(c)) + len(inbox.OfferChoices(c))/2,
			Next: inbox.Choices(c),
		}
		results[i].Reviewed = len(c.Verdicts) > 0
		if c.Closing().Passed() {
			results[i].Strength = c.Gate().Strength()
			results[i].LeftOut = c.Gate().LeftOut.Summary()
		}
	}
	return results
}

// Targets names the branches that the changes in a state land on.
func Targets(results []Result, state change.State) string {
	var targets []string
	for _, r := range results {
		if r.State == state && r.Target != "" && !slices.Contains(targets, r.Target) {
			targets = append(targets, r.Target)
		}
	}
	return strings.Join(targets, " and ")
}
