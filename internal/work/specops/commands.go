package specops

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// Source says where a new pack is, and how it goes into the project.
type Source struct {
	Repo, Root string // one of them
	Name       string
	IDPrefix   string
}

// Add installs a pack. One that is installed already is synced to the version given.
func Add(ctx context.Context, p *project.Project, source Source, options Options) (Report, error) {
	return transact(ctx, p, options, func(s *session) error {
		e := Entry{
			Repo: source.Repo, PackRoot: source.Root, Version: s.Version, PackID: strings.TrimRight(s.Pack, "/"),
			Alias: source.Name, IDPrefix: strings.ToUpper(source.IDPrefix),
		}
		if fault := e.check(); fault != nil {
			return *fault
		}
		var err error
		e.Repo, err = s.fromProject(e.Repo)
		if err != nil {
			return err
		}
		e.PackRoot, err = s.fromProject(e.PackRoot)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(s.lock.Packs, func(other Entry) bool { return s.sameOrigin(e, other) })
		if at < 0 {
			return s.sync(ctx, s.lock.add(e))
		}
		locked := &s.lock.Packs[at]
		if e.IDPrefix != "" && e.IDPrefix != locked.IDPrefix || e.Alias != "" && e.Alias != locked.Name() {
			return finding.New("pack_installed", "this pack is installed with another name or id prefix",
				"first: sluice specops remove "+locked.Name())
		}
		locked.Repo, locked.PackRoot = e.Repo, e.PackRoot
		return s.sync(ctx, at)
	})
}

// Sync merges what changed in the packs into the project.
func Sync(ctx context.Context, p *project.Project, options Options) (Report, error) {
	return transact(ctx, p, options, func(s *session) error { return s.syncChosen(ctx) })
}

// Diff reports what changed in the packs, and what a sync would make of it.
func Diff(ctx context.Context, p *project.Project, options Options) (Report, error) {
	options.DryRun = true
	return transact(ctx, p, options, func(s *session) error {
		s.looking = true
		return s.syncChosen(ctx)
	})
}

func (s *session) syncChosen(ctx context.Context) error {
	if err := s.packsFromConfig(); err != nil {
		return err
	}
	chosen, err := s.lock.choose(s.Pack)
	if err != nil {
		return err
	}
	if !s.files.Exists(LockFile) && len(chosen) < len(s.lock.Packs) && !s.DryRun {
		return finding.Usage("usage", "the first sync takes all packs of "+configFile, "leave out --pack")
	}
	for _, at := range chosen {
		if err := s.sync(ctx, at); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) sync(ctx context.Context, at int) error {
	locked := s.lock.Packs[at]
	e, incoming, err := s.incoming(ctx, locked)
	if err != nil {
		return err
	}
	base, from := render{}, ""
	if locked.ExpandedAt != "" || s.manifest.Packs[e.Name()].Files != nil {
		base, err = s.base(ctx, locked)
		if err != nil {
			return err
		}
		from = locked.Version
	}
	if !reflect.DeepEqual(e, locked) {
		e.ExpandedAt = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	}
	if public := withoutSecrets(e.Repo); public != e.Repo {
		s.tell(finding.Note("credentials_dropped", "the lock has "+public+" without your credentials",
			"for later syncs, give them to a git credential helper"))
	}
	s.lock.Packs[at] = e
	return s.apply(ctx, from, e, base, incoming)
}

// Remove takes out what a pack brought, as far as it was not edited.
func Remove(ctx context.Context, p *project.Project, options Options) (Report, error) {
	return transact(ctx, p, options, func(s *session) error {
		chosen, err := s.lock.choose(s.Pack)
		if err != nil {
			return err
		}
		e := s.lock.Packs[chosen[0]]
		base, err := s.base(ctx, e)
		if err != nil || len(base) == 0 {
			s.tell(finding.Warn("pack_baseline_missing",
				fmt.Sprintf("kept all files of %s, as no baseline says which they are", e.Name()),
				"delete those that you do not want"))
		}
		from := e.Version
		e.Version, e.Commit = "", ""
		if err := s.apply(ctx, from, e, base, nil); err != nil {
			return err
		}
		s.lock.Packs = slices.Delete(s.lock.Packs, chosen[0], chosen[0]+1)
		s.keepRequiredFiles()
		return ctx.Err()
	})
}

// keepRequiredFiles leaves a title in the files that every project with requirements must have.
func (s *session) keepRequiredFiles() {
	if len(spec.Load(s.files).Requirements) == 0 {
		return
	}
	files := s.report.Packs[0].Files
	for i, file := range files {
		title := map[string]string{spec.TextFile: "# Specification\n", spec.RulesFile: "# Rules\n"}[file.Path]
		if title != "" && file.Outcome == Removed {
			s.files.Files[file.Path] = []byte(title)
			files[i].Outcome = Updated
		}
	}
}
