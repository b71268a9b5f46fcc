package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Lesson is what one of the project's [learn] tools said.
type Lesson struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	// Outcome words how it ended, and Output is the end of what it printed.
	Outcome string `json:"outcome"`
	Output  string `json:"output"`
}

// Learn runs the [learn] tools on the last commit, each in a clean room. Such tools exit with an
// error when they find something, so only one that cannot finish is worth a warning.
func Learn(ctx context.Context, p *project.Project) ([]Lesson, finding.List, error) {
	if err := p.NeedRepo(); err != nil {
		return nil, nil, err
	}
	settings, err := p.OnDisk().Settings()
	if err != nil {
		return nil, nil, err
	}
	if len(settings.Learn) == 0 {
		return nil, finding.List{
			finding.Note("no_learn_tools", "the project has no tools to learn from",
				`add NAME = "command" under [learn] in `+config.FileName),
		}, nil
	}
	commit, err := p.Repo.Resolve("HEAD")
	if err != nil {
		return nil, nil, fmt.Errorf("find the last commit: %w", err)
	}
	if commit == "" {
		return nil, nil, finding.Usage("no_commit", "the tools run on the last commit, and there is none",
			"commit the project")
	}
	tree, err := p.Repo.TreeOf(commit)
	if err != nil {
		return nil, nil, fmt.Errorf("read the last commit: %w", err)
	}
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	names := slices.Sorted(maps.Keys(settings.Learn))
	results := make([]job.Result, len(names))
	var group errgroup.Group
	for i, name := range names {
		tool := job.NewCommand(job.SiteOf(p.Dir, settings), commit, tree,
			job.Command{Line: settings.Learn[name], RedSince: time.Now()})
		group.Go(func() (err error) {
			results[i], err = runner.Submit(ctx, tool, nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, fmt.Errorf("run the [learn] tools: %w", err)
	}
	var lessons []Lesson
	var found finding.List
	for i, result := range results {
		lessons = append(lessons, Lesson{
			names[i], settings.Learn[names[i]], result.Exit, result.Outcome(), result.Text,
		})
		if advice := result.Advice(p.Repo); result.Class != "" || advice != "" {
			found = append(found, settings.Warn("learn."+names[i], "learn_failed",
				"the tool "+result.Outcome(), advice))
		}
	}
	return lessons, found, ctx.Err()
}
