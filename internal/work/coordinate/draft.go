package coordinate

import (
	"context"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// LintDraft is Lint for a board that need not be saved. The files are those of the whole checkout.
func LintDraft(ctx context.Context, p *project.Project, files document.Source) finding.List {
	return board.Lint(files, reachable(ctx, p))
}
