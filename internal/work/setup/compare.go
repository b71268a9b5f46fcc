package setup

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/testreport"
	"sluice/internal/judge/gate"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Comparison sets a suite's run in the clean room beside a plain one in a fresh clone.
type Comparison struct {
	Suite string `json:"suite"`
	// PassedInRoom and PassedInClone count tests. A suite without a report is one test.
	PassedInRoom  int `json:"passedInRoom"`
	PassedInClone int `json:"passedInClone"`
	// OnlyInRoom and OnlyInClone name the tests that pass in just one of them.
	OnlyInRoom  []string `json:"onlyInRoom"`
	OnlyInClone []string `json:"onlyInClone"`
}

// compare runs each suite both ways, on the target branch.
func (h *Health) compare(ctx context.Context, p *project.Project) error {
	target, _, settings, err := committed(ctx, p)
	if err != nil {
		return err
	}
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	for _, suite := range settings.AllSuites() {
		if config.PerTask(suite.Run) { // it can only run for a requirement
			continue
		}
		inRoom, err := gate.NewJudge(p, runner).Survey(ctx, target.Commit, settings, suite)
		if err != nil {
			// What stops a run in the room is what the comparison is to explain.
			h.Findings = append(h.Findings, finding.From(err)...)
			inRoom.Class = job.Broken
		}
		inClone, err := gate.NewJudge(p, job.Plain{Local: runner}).Survey(ctx, target.Commit, settings, suite)
		if err != nil {
			return fmt.Errorf("run [%s] in a fresh clone: %w", suite.Key(), err)
		}
		comparison := compareRuns(suite, inRoom.Result, inClone.Result)
		h.Comparisons = append(h.Comparisons, comparison)
		h.Findings = append(h.Findings, comparison.findings(inRoom.Advice(p.Repo))...)
	}
	return nil
}

func compareRuns(suite config.Suite, inRoom, inClone job.Result) Comparison {
	room, clone := passedIn(suite, inRoom), passedIn(suite, inClone)
	return Comparison{
		Suite: suite.Key(), PassedInRoom: len(room), PassedInClone: len(clone),
		OnlyInRoom: missingFrom(clone, room), OnlyInClone: missingFrom(room, clone),
	}
}

func passedIn(suite config.Suite, result job.Result) map[string]bool {
	passed := map[string]bool{}
	if suite.Report == "" && result.Green() {
		passed["the whole suite"] = true
	}
	for _, c := range result.Tests {
		if c.Outcome == testreport.Passed {
			passed[c.ID()] = true
		}
	}
	return passed
}

func missingFrom(some, all map[string]bool) []string {
	missing := []string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !some[name] {
			missing = append(missing, name)
		}
	}
	return missing
}

func (c Comparison) findings(advice string) finding.List {
	var found finding.List
	add := func(tests []string, where, fix string) {
		if len(tests) > 0 {
			message := fmt.Sprintf("in [%s], passing only in %s: %s", c.Suite, where, finding.Some(tests, 25))
			found = append(found, finding.New("room_differs", message, fix))
		}
	}
	if advice == "" {
		advice = "give them what they need under [sandbox], or make them independent of it"
	}
	add(c.OnlyInClone, "a fresh clone", advice)
	add(c.OnlyInRoom, "the clean room", "look for what they take from your machine, or for chance")
	return found
}
