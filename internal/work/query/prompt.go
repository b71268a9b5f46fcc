package query

import (
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

// Prompt returns exactly what the builder of the selected change would be told next.
// For a plan, taskID names the task; without it, it is the first that is still to be built.
func Prompt(
	ctx context.Context, p *project.Project, selection source.Selection, taskID string, overrides config.Overrides,
) (string, error) {
	r, err := read(p, overrides)
	if err != nil {
		return "", err
	}
	items, err := source.Select(p, r.view, selection, r.settings, r.changes)
	if err != nil {
		return "", err
	}
	item := items[slices.IndexFunc(items, func(item source.Item) bool { return item.Named })]
	c, err := item.Preview(r.byID[item.ID])
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(c.Tasks, func(t *change.Task) bool {
		if taskID == "" {
			return !t.Manual && t.Phase != change.Done || c.IsClosing(t)
		}
		isNamed := func(covered proof.Task) bool { return covered.ID == taskID }
		return t.ID == taskID || slices.ContainsFunc(t.Covers, isNamed)
	})
	if at < 0 || c.Tasks[at].Manual {
		message := fmt.Sprintf("no builder is to be given a task %q", taskID)
		return "", finding.Usage("unknown_task", message, "`sluice plan` with the same file lists the tasks")
	}
	claims, err := p.Claims(ctx)
	if err != nil {
		return "", err
	}
	subject := prompt.Subject{View: r.view, Settings: r.settings, Change: c, Task: c.Tasks[at], Claims: claims}
	given, err := prompt.Builder(subject)
	return given.Text, err
}

// Drafts returns the diff of a proposal that waits for approval, or "".
func Drafts(ctx context.Context, p *project.Project, c *change.Change) (string, error) {
	if c.Recipe.Ending != change.CommitOnApproval || !c.Proved() {
		return "", nil
	}
	return p.Repo.Patch(ctx, c.Base(), c.Head(), 1)
}
