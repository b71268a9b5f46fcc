// Package scaffold starts a new project from a project.yaml: its specs, its settings and, for some
// stacks, a skeleton whose scenarios run.
package scaffold

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/setup"
)

// Request is what a person asks of a new project.
type Request struct {
	// Config is the path of a project.yaml or a project.config; empty for sample values.
	Config string
	// Out is the folder that gets the project's folder.
	Out       string
	Stack     string
	Overrides config.Overrides
	// Force adds the missing files to a folder that holds some already.
	Force                             bool
	DryRun, NoGit, NoSample, NoSkills bool
}

// Outcome is what was written, or in a dry run, would be.
type Outcome struct {
	ProjectDir string       `json:"projectDir"`
	Written    []string     `json:"written"`
	Committed  bool         `json:"committed"`
	DryRun     bool         `json:"dryRun"`
	Next       string       `json:"next"`
	Findings   finding.List `json:"-"`
}

// Create scaffolds a project. It writes nothing before the config is sound and the skeleton's tests
// have passed, and it never replaces or deletes a file.
func Create(ctx context.Context, request Request) (Outcome, error) {
	o := Outcome{DryRun: request.DryRun, Written: []string{}}
	kit, err := skeletonFor(request)
	if err != nil {
		return o, err
	}
	values, found := readValues(request.Config, kit)
	if found.Failed() {
		return o, found
	}
	o.ProjectDir, err = filepath.Abs(filepath.Join(request.Out, values.get(slugKey)))
	if err != nil {
		return o, fmt.Errorf("find the project's folder: %w", err)
	}
	if err := checkFree(o.ProjectDir, request.Force); err != nil {
		return o, err
	}
	if !request.DryRun && !request.NoGit {
		if err := needIdle(ctx, o.ProjectDir); err != nil {
			return o, err
		}
	}
	files, err := render(values, kit, !request.NoSample)
	if err != nil {
		return o, err
	}
	settings, warnings, err := setup.NewSettings(&kit.settings, request.Overrides)
	if err != nil {
		return o, err
	}
	files[config.FileName], files[config.ProjectFile] = []byte(settings), values.saved()
	o.Findings = slices.Concat(found, warnings)
	o.Next = kit.next
	if request.DryRun {
		for _, name := range kit.locks {
			files[name] = nil
		}
	} else if kit.Folder != "" {
		if err := kit.install(ctx, files); err != nil {
			return o, err
		}
	}
	o.spareExisting(files)
	err = o.write(ctx, request, files, "Start "+values.get(slugKey)+"\n")
	return o, err
}

// write writes the files and the skills, and commits them together.
func (o *Outcome) write(ctx context.Context, request Request, files map[string][]byte, message string) (err error) {
	if request.DryRun {
		o.Written = append(o.Written, slices.Sorted(maps.Keys(files))...)
	} else {
		o.Written, err = writeNew(o.ProjectDir, files)
		if err != nil {
			return err
		}
	}
	withGit := !request.DryRun && !request.NoGit
	if withGit { // first, so that git can say which skills it ignores
		if err := makeRepository(ctx, o.ProjectDir); err != nil {
			return notCommitted(err)
		}
	}
	names := slices.Clone(o.Written)
	if !request.NoSkills {
		skills, err := addSkills(ctx, o.ProjectDir, withGit, request.DryRun)
		if err != nil {
			return err
		}
		o.Written = slices.Sorted(slices.Values(append(o.Written, skills.Written...)))
		o.Findings = append(o.Findings, skills.Findings...)
		names = append(names, skills.ToCommit()...)
	}
	if !withGit || len(names) == 0 {
		return nil
	}
	if err := commit(ctx, o.ProjectDir, message, names); err != nil {
		return notCommitted(err)
	}
	o.Committed = true
	return nil
}

func addSkills(ctx context.Context, dir string, withGit, dry bool) (_ setup.Installed, err error) {
	p := &project.Project{Root: dir} // a repository around the folder is not this project's
	if withGit {
		p, err = project.Open(ctx, dir)
		if err != nil {
			return setup.Installed{}, err
		}
		defer p.Close()
	}
	return setup.AddSkills(ctx, p, dry)
}

func checkFree(dir string, force bool) error {
	entries, err := os.ReadDir(dir)
	switch {
	case os.IsNotExist(err) && !document.Folder(dir).Exists("."):
	case err != nil:
		return finding.New("in_the_way", "the project's folder cannot be made: "+err.Error(),
			"choose another --out or "+slugKey)
	case len(entries) > 0 && !force:
		return finding.New("destination_exists", dir+" exists and is not empty",
			"choose another --out or "+slugKey+"; or pass --force, which adds only the files that are missing")
	}
	return nil
}

// spareExisting takes the files that are there already off the list.
func (o *Outcome) spareExisting(files map[string][]byte) {
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if document.Folder(o.ProjectDir).Exists(name) {
			kept = append(kept, name)
			delete(files, name)
		}
	}
	if len(kept) > 0 {
		o.Findings = append(o.Findings, finding.Warn("files_kept", "left as they are: "+finding.Some(kept, 20),
			"to have one written anew, remove it and run this again"))
	}
}
