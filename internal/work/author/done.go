package author

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// Closing is a request to set a requirement's status.
type Closing struct {
	ID     string
	Status string // Implemented if empty
	// Check refuses unless the project validates afterwards, and Strict does so with the strict rules.
	Check, Strict bool
	// NeedProof refuses to mark by hand, to deprecate and to undo that.
	NeedProof bool
}

// Done sets the status of a requirement's rows. Work that has no proof is noted as marked by hand.
func Done(ctx context.Context, p *project.Project, request Closing) (closed Edited, err error) {
	closed.Status, err = spec.ParseStatus(cmp.Or(request.Status, spec.Implemented))
	if err != nil {
		wrong := finding.From(err)[0]
		return closed, finding.Usage(wrong.Code, wrong.Message, wrong.Fix)
	}
	closed.Written, err = edit(p, func(s *session) (map[string][]byte, error) {
		r, err := s.requirement(request.ID)
		if err != nil {
			return nil, err
		}
		standing, err := s.view.Standing(r)
		if err != nil {
			return nil, err
		}
		closed.ID = r.ID
		closed.RowsUpdated = len(r.Rows)
		closed.ByHand = spec.Finished(closed.Status) && !standing.Proved
		if request.NeedProof && (r.Deprecated() || closed.Status == deprecated) {
			return nil, forPerson(r.ID)
		}
		if request.NeedProof && closed.ByHand {
			return nil, finding.New("not_proved", r.ID+" has no proof of its current wording",
				"sluice run "+r.ID+" --land")
		}
		files, err := s.close(standing, closed.Status)
		if err == nil && closed.ByHand {
			err = s.noteByHand(ctx, r, files)
		}
		if err != nil {
			return nil, err
		}
		after := s.after(files)
		if request.Check || request.Strict {
			return files, after.Validate(request.Strict).Err()
		}
		for _, f := range after.Validate(true).Since(s.view.Validate(true)) {
			f.Severity = finding.Warning
			closed.Findings = append(closed.Findings, f)
		}
		if standing.Proved && !spec.Finished(closed.Status) && !after.Spec().Get(r.ID).Deprecated() {
			closed.Findings = append(closed.Findings, finding.Warn("still_proved",
				r.ID+" still counts as done, since it has a proof", "to have it built again, remove "+proof.Path(r.ID)))
		}
		return files, nil
	})
	return closed, err
}

const deprecated = "Deprecated"

func forPerson(id string) error {
	return finding.New("needs_person", "whether "+id+" is deprecated is a person's decision",
		"ask them to run: sluice done "+id+" --status STATUS")
}

func (s *session) close(standing project.Standing, status string) (map[string][]byte, error) {
	editor := s.view.Spec().Edit()
	if standing.Proved {
		proved, err := proof.Read(s.view.Files, standing.ID)
		if err != nil {
			return nil, err
		}
		editor.Deliver(spec.Delivery{Requirement: standing.Requirement, Code: proved.Code, Tests: proved.Tests}, status)
	}
	for _, row := range standing.Rows {
		editor.Set(row, spec.Cells{spec.StatusColumn: status})
	}
	if !spec.Finished(status) {
		s.listAll(editor, standing.ID, spec.Cells{spec.StatusColumn: status})
	}
	return editor.Files()
}

func (s *session) noteByHand(ctx context.Context, r *spec.Requirement, files map[string][]byte) error {
	note := proof.ByHand{Requirement: r.ID, Hash: r.Hash()}
	if s.project.Repo != nil {
		if err := s.project.NeedPerson("mark a requirement as done"); err != nil {
			return err
		}
		note.By, _ = s.project.Repo.User(ctx) // without a name the note still holds
	}
	name, content, err := note.File()
	files[name] = content
	if err != nil {
		return fmt.Errorf("write the note that it was done by hand: %w", err)
	}
	return nil
}
