package coordinate

import (
	"cmp"
	"context"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// Decide records a decision about some paths.
func Decide(ctx context.Context, p *project.Project, d board.Decision, scope []string) (o Outcome, err error) {
	d.Scope, err = board.FormatScope(scope)
	if err != nil {
		return o, err
	}
	err = o.edit(p, func(folder document.Folder) (_ map[string][]byte, err error) {
		o.ID, err = o.nextID(ctx, p, board.DecisionPrefix(folder), board.DecisionsFile)
		if err != nil {
			return nil, err
		}
		content, err := board.RecordDecision(folder, o.ID, board.Today(), d)
		return map[string][]byte{board.DecisionsFile: content}, err
	})
	return o, err
}

// Specify records a specification. Its id is none that a requirement has.
func Specify(ctx context.Context, p *project.Project, s board.Specification, scope []string) (o Outcome, err error) {
	s.Scope, err = board.FormatScope(scope)
	if err != nil {
		return o, err
	}
	err = o.edit(p, func(folder document.Folder) (_ map[string][]byte, err error) {
		o.ID, err = o.nextID(ctx, p, "REQ-", board.SpecsFile, p.InRepo(spec.TextFile), p.InRepo(spec.MatrixFile))
		if err != nil {
			return nil, err
		}
		content, err := board.RecordSpecification(folder, o.ID, s)
		return map[string][]byte{board.SpecsFile: content}, err
	})
	return o, err
}

// Handoff writes an open task's handoff, in place of any that it had. Where the tasks are kept elsewhere, any id
// serves.
func Handoff(p *project.Project, id string, h board.Handoff) (o Outcome, err error) {
	err = o.edit(p, func(folder document.Folder) (map[string][]byte, error) {
		b, err := board.Read(folder)
		t := &board.Task{ID: id, Title: "Handoff"}
		if err == nil && b.Editable() == nil {
			t, err = b.Find(id)
		}
		if err != nil {
			return nil, err
		}
		o.ID = t.ID
		if t.Done {
			return nil, finding.New("task_completed", t.ID+" is completed, so there is nothing to hand over",
				"add a task for what is left")
		}
		content, err := board.RecordHandoff(folder, t.ID, cmp.Or(t.Title, "Handoff"), board.Today(), h)
		return map[string][]byte{board.HandoffFile: content}, err
	})
	return o, err
}

// ClearHandoff removes a task's handoff.
func ClearHandoff(p *project.Project, id string) (o Outcome, err error) {
	o.ID = id
	err = o.edit(p, func(folder document.Folder) (map[string][]byte, error) {
		files := map[string][]byte{}
		return files, o.clearHandoff(folder, id, files)
	})
	return o, err
}

func (o *Outcome) clearHandoff(folder document.Folder, id string, files map[string][]byte) error {
	content, removed, err := board.ClearHandoff(folder, id)
	if content != nil {
		files[board.HandoffFile] = content
		o.Removed = append(o.Removed, removed)
	}
	return err
}
