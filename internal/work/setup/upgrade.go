package setup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/state/project"
)

// Action is what an upgrade does to a file.
type Action string

// Actions. Updated is for a file without edits of the user's, and Merged for one with them.
const (
	Added      Action = "added"
	Updated    Action = "updated"
	Merged     Action = "merged"
	Conflicted Action = "conflict"
	Removed    Action = "removed"
)

const newLabel = "sluice upgrade"

// FileChange is a file that an upgrade changes.
type FileChange struct {
	File   string `json:"file"`
	Action Action `json:"action"`
}

// Upgraded is what an upgrade did, or with check, would do.
type Upgraded struct {
	Files    []FileChange `json:"files"`
	Findings finding.List `json:"-"`
}

// Upgrade renders the generated files again and merges the user's edits. It commits nothing, and
// with check, writes nothing.
func Upgrade(ctx context.Context, p *project.Project, check bool) (Upgraded, error) {
	files := renderSkills()
	maps.Copy(files, renderWorkflow(p))
	return upgradeTo(ctx, p, files, check)
}

func upgradeTo(ctx context.Context, p *project.Project, files map[string]string, check bool) (Upgraded, error) {
	done := Upgraded{Files: []FileChange{}}
	if err := p.NeedRepo(); err != nil {
		return done, err
	}
	if check && p.BoardFolder().Exists(project.Journal) {
		const message = "a command was cut short while it wrote files"
		journal := p.FromRepo(project.Journal)
		return done, finding.New("write_interrupted", message, "run `sluice upgrade`").At(journal, 0)
	}
	u := upgrade{files: files, actions: map[string]Action{}, check: check}
	g, err := editGenerated(ctx, p, check, func(g *generated) error {
		u.generated = g
		return u.plan(ctx)
	})
	for _, name := range g.edited() {
		action, known := u.actions[name]
		if !known {
			action = Updated
		}
		done.Files = append(done.Files, FileChange{name, action})
	}
	if err == nil {
		done.Findings = g.found
	}
	return done, err
}

type upgrade struct {
	*generated
	files   map[string]string
	actions map[string]Action
	check   bool
}

func (u *upgrade) plan(ctx context.Context) error {
	if len(u.base) == 0 {
		const message = "Sluice has generated no file here"
		u.found = append(u.found, finding.Note("nothing_generated", message, "`sluice init` adds the skills"))
	}
	inUse := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(u.base)) {
		_, current := u.files[name]
		if !current && skillFolder(name) == "" || !u.exists(name) {
			continue // a deleted file keeps its base, which is what keeps it deleted
		}
		inUse[skillFolder(name)] = true
		if err := u.renew(ctx, name); err != nil {
			return err
		}
	}
	if err := u.spareUncommitted(ctx); err != nil {
		return err
	}
	// A new skill goes only to an agent that still has others.
	fresh := slices.DeleteFunc(slices.Sorted(maps.Keys(u.files)), func(name string) bool {
		_, had := u.base[name]
		return had || skillFolder(name) == "" || !inUse[skillFolder(name)] || u.exists(name)
	})
	for _, name := range fresh {
		u.actions[name] = Added
	}
	return u.add(ctx, u.files, fresh)
}

// renew brings one file from its base to the new text.
func (u *upgrade) renew(ctx context.Context, name string) error {
	base := u.base[name]
	next, current := u.files[name]
	if u.obstacle(name) != nil && next == base || u.blocked(name) {
		return nil
	}
	doc, err := document.Read(document.Folder(u.p.Root), name)
	if err != nil && next == base {
		return nil // there is nothing to merge into it
	}
	if err != nil {
		return err
	}
	ours := doc.Plain()
	line := conflictLine(ours)
	if line > 0 {
		u.conflict(name, line)
		return nil
	}
	if !current {
		if delete(u.base, name); ours == base {
			u.edits[name] = nil
			u.actions[name] = Removed
		} else {
			const message = "Sluice no longer has this skill; it stays, since you edited it"
			u.found = append(u.found, finding.Warn("skill_retired", message, "").At(name, 0))
		}
		return nil
	}
	// The base moves on after a conflict too, so that what the user resolves stays resolved.
	u.base[name] = next
	merged := next
	action := Updated
	if next == base {
		return nil
	}
	if ours != base {
		var conflict bool
		versions := git.TextMerge{Base: base, Ours: ours, Theirs: next, OursLabel: "yours", TheirsLabel: newLabel}
		merged, conflict, err = git.MergeText(ctx, versions)
		if err != nil {
			return err
		}
		action = Merged
		if conflict {
			action = Conflicted
		}
	}
	if merged == ours {
		return nil
	}
	if action == Conflicted && !u.check {
		u.conflict(name, conflictLine(merged))
	}
	u.actions[name] = action
	u.edits[name], err = doc.Rewrite(merged)
	return err
}

func (u *upgrade) conflict(name string, line int) {
	const message = "your edit and Sluice's new text conflict"
	const fix = "keep what you want between the markers, remove them, and commit"
	u.found = append(u.found, finding.New("conflict", message, fix).At(name, line))
}

// conflictLine returns the line that ends an upgrade's first unresolved conflict, or 0.
func conflictLine(text string) int {
	return slices.Index(strings.Split(text, "\n"), ">>>>>>> "+newLabel) + 1
}

// spareUncommitted refuses to merge into edits that git could not give back.
func (u *upgrade) spareUncommitted(ctx context.Context) error {
	if u.check {
		return nil
	}
	edited := slices.DeleteFunc(u.edited(), func(name string) bool {
		return u.actions[name] != Merged && u.actions[name] != Conflicted
	})
	dirty, err := u.uncommitted(ctx, edited...)
	if err != nil {
		return err
	}
	var refused finding.List
	for _, name := range dirty {
		const message = "this has uncommitted edits, so nothing was upgraded"
		refused = append(refused, finding.New("uncommitted_work", message, "commit or undo them first").At(name, 0))
	}
	return refused.Err()
}
