package setup

import (
	"context"
	"maps"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
)

// Installed names the generated files that were added to a project.
type Installed struct {
	Written []string
	// Ignored are those of them that git ignores, and that no commit may take.
	Ignored  []string
	Findings finding.List

	before originals
}

// ToCommit returns the written files that git does not ignore.
func (i Installed) ToCommit() []string {
	isIgnored := func(name string) bool { return slices.Contains(i.Ignored, name) }
	return slices.DeleteFunc(slices.Clone(i.Written), isIgnored)
}

// AddSkills writes the skills and the agents' instructions that a project never had, and commits nothing.
func AddSkills(ctx context.Context, p *project.Project, dry bool) (Installed, error) {
	return install(ctx, p, renderSkills(), false, dry)
}

// Generate adds the skills, the GitHub workflow or both to what Init did, each in a commit of its own.
func (o *Outcome) Generate(ctx context.Context, p *project.Project, skills, github bool) error {
	add := func(message string, files map[string]string, again bool) error {
		installed, err := install(ctx, p, files, again, false)
		o.Findings = append(o.Findings, installed.Findings...)
		names := installed.ToCommit()
		if err == nil && len(names) > 0 {
			err = commit(ctx, p, message, names, installed.before)
			if err == nil {
				listed := func(name string) bool { return slices.Contains(o.Written, name) }
				o.Written = append(o.Written, slices.DeleteFunc(names, listed)...)
			}
		}
		return err
	}
	if github {
		if err := add("Run Sluice's gates on pull requests\n", renderWorkflow(p), true); err != nil {
			return err
		}
	}
	if skills {
		return add("Teach chat agents to use Sluice\n", renderSkills(), false)
	}
	return nil
}

// install writes the files that are missing. Without again, one that the user deleted stays deleted.
func install(ctx context.Context, p *project.Project, files map[string]string, again, dry bool) (Installed, error) {
	g, err := editGenerated(ctx, p, dry, func(g *generated) error {
		missing := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
			_, had := g.base[name]
			return had && !again || g.exists(name)
		})
		if err := g.add(ctx, files, missing); err != nil || len(g.edits) == 0 {
			return err
		}
		if p.Repo == nil {
			return nil
		}
		if err := p.Repo.NeedIdle(); err != nil {
			return err
		}
		route, err := p.BoardFolder().Route(p.InRepo(sharedBase))
		if err != nil {
			return err
		}
		dirty, err := p.Repo.Uncommitted(ctx, p.Repo.Top, route.Paths()...)
		if err == nil && len(dirty) > 0 {
			const message = "this has uncommitted edits, and init would commit them with its own"
			return finding.New("uncommitted_work", message, "commit or undo them first").At(sharedBase, 0)
		}
		return err
	})
	installed := Installed{Written: g.edited(), Findings: g.found, before: g.before}
	if err != nil {
		return installed, err
	}
	installed.Ignored, err = ignored(ctx, p, installed.Written)
	if len(installed.Ignored) > 0 {
		message := "written but not committed, since git ignores them: " + finding.Some(installed.Ignored, 10)
		installed.Findings = append(installed.Findings, finding.Note("ignored_files", message, ""))
	}
	return installed, err
}

// add writes files that are not on disk, except where a deletion waits to be committed.
func (g *generated) add(ctx context.Context, files map[string]string, missing []string) error {
	missing = slices.DeleteFunc(missing, g.blocked)
	deleted, err := g.uncommitted(ctx, missing...)
	for _, name := range missing {
		if !slices.Contains(deleted, name) {
			g.edits[name], g.base[name] = []byte(files[name]), files[name]
		}
	}
	return err
}
