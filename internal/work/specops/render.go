package specops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/pack"
	"sluice/internal/format/spec"
)

// incoming renders the version that was asked for, and returns the lock's entry for it.
func (s *session) incoming(ctx context.Context, locked Entry) (Entry, render, error) {
	e := locked
	if s.Version != "" && e.Repo != "" {
		e.Version = s.Version
	}
	if fault := e.check(); fault != nil {
		return e, nil, *fault
	}
	files, commit, err := s.open(ctx, e)
	if err != nil {
		return e, nil, err
	}
	e.Commit = string(commit)
	e.Digest, err = pack.Digest(files)
	if err != nil {
		return e, nil, fmt.Errorf("take the digest of the pack %s: %w", e.PackID, err)
	}
	if err := s.stop(s.moved(locked, e)); err != nil {
		return e, nil, err
	}
	p, err := pack.Load(files)
	if err != nil {
		return e, nil, inPack(e, err)
	}
	e.Vars, err = s.variables(files, p, locked)
	if err != nil {
		return e, nil, err
	}
	r, err := renderPack(p, e)
	if err != nil {
		return e, nil, err
	}
	if e.Repo == "" {
		e.Version = p.Metadata.Version
	}
	if files.Exists("changes") {
		s.tell(finding.Warn("pack_changes_ignored",
			e.Name()+" proposes changes in its folder changes/, which Sluice does not install",
			"read them in the pack"))
	}
	return e, r, nil
}

// moved goes by the commit where there is one, since csda leaves an old digest in the lock.
func (s *session) moved(locked, e Entry) finding.List {
	same := locked.Commit == e.Commit || locked.Commit == "" && (locked.Digest == "" || locked.Digest == e.Digest)
	if same || locked.Version != e.Version || s.AcceptMoved {
		return nil
	}
	return finding.List{finding.New("pack_version_moved",
		fmt.Sprintf("%s of %s was commit %.10s when it was locked, and is now %.10s", e.Version, e.Name(),
			locked.Commit, e.Commit),
		fmt.Sprintf("read `sluice specops diff`; then sync with --accept-moved, "+
			"or stay with --pack %s --pack-version %s", e.Name(), locked.Commit)).At(LockFile, 0)}
}

// variables returns the flags' values over the lock's over the project's. The project's may hold a
// password, so only those that the pack names are taken.
func (s *session) variables(files document.Source, p *pack.Pack, locked Entry) (map[string]string, error) {
	given, givenErr := config.ReadProject(s.files)
	names, err := files.List(".")
	if err := errors.Join(givenErr, err); err != nil {
		return nil, err
	}
	vars := map[string]string{}
	unused := maps.Clone(s.Vars)
	for _, name := range names {
		content, _ := files.ReadFile(name) // rendering reports a file that it needs and cannot read
		if doc, err := document.Decode(name, content); err == nil {
			content = []byte(doc.Text)
		}
		maps.DeleteFunc(unused, func(key, _ string) bool {
			return bytes.Contains(content, []byte("{{"+key+"}}")) || slices.Contains(p.Variables.Required, key)
		})
		for key, value := range given {
			if bytes.Contains(content, []byte("{{"+key+"}}")) ||
				name == pack.File && bytes.Contains(content, []byte(key)) {
				vars[key] = value
			}
		}
	}
	for _, key := range sorted(unused) {
		s.tell(finding.Warn("pack_variable_unused", locked.Name()+" does not use the variable "+key,
			"check its spelling against the pack's "+pack.File))
	}
	maps.Copy(vars, locked.Vars)
	maps.Copy(vars, s.Vars)
	return vars, nil
}

func renderPack(p *pack.Pack, e Entry) (render, error) {
	rendered, err := p.Render(e.Vars)
	if err != nil {
		return nil, inPack(e, err)
	}
	r := render{}
	for name, content := range rendered {
		doc, err := document.Decode(name, content)
		if err != nil {
			return nil, inPack(e, err)
		}
		r[name] = doc.Plain()
	}
	return r.withPrefix(e.IDPrefix), nil
}

// inPack places findings in the pack, so that nobody looks for their files in the project.
func inPack(e Entry, err error) error {
	found := slices.Clone(finding.From(err))
	for i := range found {
		if found[i].File != "" {
			found[i].File = e.Name() + "/" + found[i].File
		}
	}
	return found
}

// base returns what the pack brought last time. Where the baseline is lost or csda's, the locked
// version is rendered again: csda words spec.md and the matrix otherwise, which is no change of
// the pack, and keeps one baseline for all packs with the same id.
func (s *session) base(ctx context.Context, e Entry) (render, error) {
	packOnly := s.manifest.Packs[e.Name()].PackOnly
	stored, err := readBaseline(s.files, e.Name(), s.manifest.Packs[e.Name()])
	if err != nil || packOnly && len(stored) > 0 || e.Commit == "" || e.ExpandedAt == "" {
		return stored, err
	}
	if slices.ContainsFunc(s.lock.Packs, func(other Entry) bool {
		return other.PackID == e.PackID && other.Name() != e.Name()
	}) {
		stored = nil
	}
	again, err := s.renderLocked(ctx, e)
	if err != nil && len(stored) > 0 {
		return stored, ctx.Err()
	}
	for name, text := range stored {
		if name != spec.TextFile && name != spec.MatrixFile {
			again[name] = text
		}
	}
	return again, err
}

func (s *session) renderLocked(ctx context.Context, e Entry) (render, error) {
	files, err := s.openLocked(ctx, e)
	if err != nil {
		return nil, err
	}
	p, err := pack.Load(files)
	if err != nil {
		return nil, inPack(e, err)
	}
	return renderPack(p, e)
}

// openLocked returns the files of the locked commit or, where that is gone, of a version with its digest.
func (s *session) openLocked(ctx context.Context, e Entry) (document.Source, error) {
	other := e
	other.Version = e.Commit
	mirror, commit, gone := s.find(ctx, other)
	if gone != nil {
		mirror, commit = s.cachedByCsda(ctx, e)
	}
	if gone == nil || string(commit) == e.Commit {
		return mirror.Files(commit, e.PackID)
	}
	for _, other.Version = range []string{e.Version, cmp.Or(s.Version, e.Version)} {
		if files, _, err := s.open(ctx, other); err == nil {
			if digest, err := pack.Digest(files); err == nil && digest == e.Digest {
				return files, nil
			}
		}
	}
	return nil, gone
}
