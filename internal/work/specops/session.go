// Package specops installs domain packs into a project, and keeps them up to date.
//
// Every command works out all its writes in memory, and then makes them at once.
package specops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/state/project"
)

// Options are what the commands have in common.
type Options struct {
	Pack     string // an id, or a name in the lock
	Version  string
	Vars     map[string]string
	CacheDir string
	Offline  bool
	DryRun   bool
	// Force has the pack's version replace edits, as long as they are committed.
	Force bool
	// AbortOnConflict writes nothing if anything conflicts.
	AbortOnConflict bool
	// AcceptMoved takes a version that names another commit than it did.
	AcceptMoved bool
}

// session is one command's work.
type session struct {
	Options
	project  *project.Project
	files    document.Overlay // the project as it will be
	lock     lock
	manifest manifest
	report   Report
	origins  map[string]*origin
	// movedFrom has the paths on disk of the files that the command moves.
	movedFrom map[string]string
	// looking says that only the pack's changes are asked for, so that what would stop a sync is a warning.
	looking bool
}

// transact runs a command's work, and writes what it staged unless something went wrong.
func transact(ctx context.Context, p *project.Project, options Options, work func(*session) error) (Report, error) {
	s := &session{Options: options, project: p, origins: map[string]*origin{}, movedFrom: map[string]string{}}
	s.files = document.Overlay{Under: document.Folder(p.Root), Files: map[string][]byte{}}
	s.report = Report{DryRun: options.DryRun, Packs: []PackReport{}, Stale: []string{}}
	defer func() {
		for _, o := range s.origins {
			o.Close()
		}
	}()
	stage := func() (map[string][]byte, error) { return s.stage(ctx, work) }
	err := p.OnDisk().Unfinished().Err()
	switch {
	case !options.DryRun:
		if err != nil {
			s.tell(finding.Note("sync_undone", "a command was cut short, and what it had written is taken back", ""))
		}
		var written []string
		written, err = p.EditFiles(stage)
		s.report.Written = len(written) > 0
	case err == nil:
		_, err = stage()
	}
	if err != nil {
		s.report.Packs, s.report.Stale = []PackReport{}, []string{}
	}
	return s.report, err
}

// stage returns the files that a command's work comes to.
func (s *session) stage(ctx context.Context, work func(*session) error) (files map[string][]byte, err error) {
	s.lock, err = readLock(s.files)
	if err != nil {
		return nil, err
	}
	s.manifest, err = readManifest(s.files)
	if err != nil {
		return nil, err
	}
	if err := work(s); err != nil {
		return nil, err
	}
	err = errors.Join(s.noteStale(), putJSON(s, LockFile, s.lock.public()), putJSON(s, manifestFile, s.manifest))
	if err != nil || s.looking {
		return nil, err
	}
	batch := document.Batch{
		Folder: document.Folder(s.project.Root), Journal: project.Journal, Checkout: s.project.BoardFolder(),
	}
	if err := batch.Check(s.files.Files); err != nil {
		return nil, err
	}
	if err := s.protectUncommitted(ctx); err != nil || s.noteConflicts() && s.AbortOnConflict {
		return nil, err
	}
	return s.files.Files, nil
}

func (s *session) tell(found ...finding.Finding) {
	s.report.Findings = append(s.report.Findings, found...)
}

// read returns a file of the project as it will be, or nil.
func (s *session) read(name string) (*document.Document, error) {
	doc, err := document.Read(s.files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return doc, err
}

// put stages a text, in the encoding of the file that it replaces.
func (s *session) put(name, text string) error {
	doc, err := s.read(name)
	switch {
	case err != nil:
	case doc == nil:
		s.files.Files[name] = append([]byte{}, text...)
	case doc.Plain() != text:
		s.files.Files[name], err = doc.Rewrite(text)
	}
	return err
}

func putJSON[T any](s *session, name string, value T) error {
	content, err := document.JSON(value)
	if err != nil {
		return fmt.Errorf("encode %s: %w", name, err)
	}
	return s.put(name, string(content))
}
