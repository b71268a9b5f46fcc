package gate

import (
	"context"
	"fmt"

	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// noteSensitiveFiles never fails. What it notes makes a change wait for a person.
func noteSensitiveFiles(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	base, err := e.Files(e.Base)
	if err != nil {
		return nil, err
	}
	hooks, err := e.Project.Repo.Hooks(ctx)
	if err != nil {
		return nil, fmt.Errorf("find the repository's hooks: %w", err)
	}
	watch := risk.NewWatch(e.Settings, base)
	var all []risk.Sensitive
	for _, file := range e.Diff {
		edit := risk.Edit{Path: file.Name}
		if file.New.Regular() {
			edit.Before, edit.After = file.Before(), file.After()
		}
		found, isSensitive := watch.Sensitive(edit)
		switch {
		case isSensitive:
			all = append(all, found)
		case hooks.Runs(file.Path):
			all = append(all, risk.Sensitive{Path: file.Name, Why: "git runs it as a hook"})
		}
	}
	e.Note(func(r *proof.Report) { r.Sensitive = all })
	return nil, nil
}

// noteScannerExceptions never fails. It notes the added lines that make a security scanner look away.
func noteScannerExceptions(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	var all []string
	for _, file := range e.Diff {
		if risk.MayHoldExceptions(file.Name, file.After()) {
			all = append(all, risk.Exceptions(file.Name, file.Hunks())...)
		}
	}
	e.Note(func(r *proof.Report) { r.Exceptions = all })
	return nil, nil
}
