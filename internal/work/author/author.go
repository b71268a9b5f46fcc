// Package author edits a project's requirements for a person: it adds and links them, marks them
// done, and validates and repairs them. It changes files and commits nothing.
package author

import (
	"context"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// session is one edit of the files on disk.
type session struct {
	project *project.Project
	view    *project.View
	numbers *project.Numbering
}

// edit writes the files that change returns, all or none, unless they would break the requirements.
func edit(p *project.Project, change func(*session) (map[string][]byte, error)) (written []string, err error) {
	return p.EditFiles(func() (map[string][]byte, error) {
		s := &session{project: p, view: p.OnDisk()}
		before := s.view.Spec().Faults
		unreadable := slices.DeleteFunc(slices.Clone(before), func(f finding.Finding) bool {
			return f.File != spec.TextFile && f.File != spec.MatrixFile || f.Code == "unknown_dependency" ||
				f.Code == "dependency_cycle"
		})
		if unreadable.Failed() {
			return nil, unreadable
		}
		files, err := change(s)
		if err != nil || len(files) == 0 {
			return nil, err
		}
		if caused := s.after(files).Spec().Faults.Since(before); caused.Failed() {
			return nil, append(finding.List{
				finding.New("not_written", "nothing was written, as it would have caused what follows", ""),
			}, caused...)
		}
		if s.numbers != nil {
			err = s.numbers.Keep()
		}
		return files, err
	})
}

// after returns the project as it would be with the files written.
func (s *session) after(files map[string][]byte) *project.View {
	return project.NewView(document.Overlay{Under: s.view.Files, Files: files})
}

// number gets the session ready to hand out ids. A removed requirement's proof keeps its id taken.
func (s *session) number(ctx context.Context) (err error) {
	proofs, _ := s.view.Files.List(proof.Dir) // validate reports a folder that cannot be read
	marks, _ := s.view.Files.List(proof.ByHandDir)
	s.numbers, err = s.project.Numbering(ctx,
		[]string{s.project.InRepo(spec.TextFile), s.project.InRepo(spec.MatrixFile), board.SpecsFile},
		append(proofs, marks...)...)
	return err
}

func (s *session) requirement(id string) (*spec.Requirement, error) {
	r := s.view.Spec().Get(id)
	if r != nil {
		return r, nil
	}
	return nil, s.view.Unknown(id)
}
