package coordinate

import (
	"context"
	"os"
	"path/filepath"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// Init writes a new board if there is none. from is the folder that the person is in, or named.
func Init(ctx context.Context, p *project.Project, from string, named bool) (o Outcome, err error) {
	o.Written, err = p.EditFilesIn(p.BoardFolder(), func() (map[string][]byte, error) {
		var why finding.List
		o.Shape, why = classify(p, from, named)
		switch o.Shape {
		case board.Absent:
			return board.Fresh(), nil
		case board.Current:
			o.Findings = finding.List{finding.Note("already_initialized", "the board exists and was left as it is", "")}
			return nil, nil
		case board.Older:
			return nil, finding.New("board_older", "this board has the shape of CSDD v0.1, and was left as it is",
				"sluice board migrate")
		case board.Ambiguous:
			return nil, why
		}
		return nil, append(finding.List{
			finding.New("board_"+string(o.Shape), "the board is "+string(o.Shape)+", and init repairs nothing", ""),
		}, why...)
	})
	if err == nil {
		o.Findings = append(o.Findings, installDriver(ctx, p)...)
	}
	return o, err
}

func classify(p *project.Project, from string, named bool) (board.Shape, finding.List) {
	root := string(p.BoardFolder())
	ambiguous := func(message, fix string) (board.Shape, finding.List) {
		return board.Ambiguous, finding.List{finding.New("board_ambiguous", message, fix)}
	}
	info, err := os.Lstat(filepath.Join(root, board.Dir))
	switch {
	case err == nil && !info.IsDir():
		return ambiguous(board.Dir+" is not a folder", "move it away")
	case err != nil && p.Repo == nil && !named:
		return ambiguous("outside git, nothing says where the project's root is", "name it with --project-dir")
	}
	from, _ = filepath.Abs(from) // the project was opened from it
	for dir, _ := filepath.EvalSymlinks(from); len(dir) > len(root); dir = filepath.Dir(dir) {
		if document.Folder(dir).Exists(board.Dir) {
			return ambiguous("there is a board in "+dir+", and a board belongs at the checkout's root",
				"move it to "+root)
		}
	}
	return board.Classify(p.BoardFolder())
}

// Migrate brings an older or damaged board to the current shape.
func Migrate(ctx context.Context, p *project.Project) (o Outcome, err error) {
	err = o.edit(p, func(folder document.Folder) (map[string][]byte, error) { return board.Migrate(folder) })
	if err != nil {
		return o, err
	}
	o.Shape, _ = board.Classify(p.BoardFolder())
	// What is left takes a person's judgement, and is no failure of the migration.
	for _, f := range Lint(ctx, p) {
		if f.Severity == finding.Error {
			f.Severity = finding.Warning
			o.Findings = append(o.Findings, f)
		}
	}
	o.Findings = append(o.Findings, installDriver(ctx, p)...)
	return o, nil
}
