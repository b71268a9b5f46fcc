package gate

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/unwanted"
)

// guard judges what can be seen without running anything.
func (t *trial) guard(ctx context.Context) error {
	if t.Kind == Land {
		return nil
	}
	refuse := func(files []string, message, fix string) {
		if len(files) > 0 {
			t.fail(proof.Failure{Rule: proof.Guard, Message: message + ": " + finding.Some(files, 10), Fix: fix})
		}
	}
	refuse(t.changed.namesOf(func(f changedFile) bool {
		return risk.Protected(t.Settings, f.name) && !slices.Contains(t.Excused, f.name)
	}),
		"protected files were changed", "leave them as they are; only a person changes them, on the main branch")
	refuse(t.changed.namesOf(t.leadsOut), "links lead out of the repository, where no other checkout has their targets", "commit the files themselves")
	refuse(t.changed.namesOf(t.unresolved), "conflict markers are left in", "resolve the conflicts, keeping what both sides meant")
	head, err := t.project.Repo.Files(t.Head, "")
	if err != nil {
		return err
	}
	refuse(t.project.AllFromRepo(slices.DeleteFunc(slices.Sorted(maps.Keys(t.Sealed)), func(file string) bool {
		entry, err := head.Entry(file)
		return err == nil && entry.ID == t.Sealed[file]
	})), "the tester's files were changed", "make the code pass them as they are; if one is wrong, say so and end with STATUS: BLOCKED")
	base, err := t.project.Repo.Files(t.Base, t.project.Dir)
	if err != nil {
		return err
	}
	if err := t.guardContent(ctx); err != nil {
		return err
	}
	hooks, err := t.project.Repo.Hooks(ctx)
	if err != nil {
		return err
	}
	watch := risk.NewWatch(t.Settings, base)
	for _, f := range t.changed.files {
		edit := risk.Edit{Path: f.name}
		if f.New.Regular() {
			edit.After, _ = t.project.Repo.Blob(f.New.ID) // what is too large to read holds no source lines
			if f.Old.Regular() {
				edit.Before, _ = t.project.Repo.Blob(f.Old.ID)
			}
		}
		if found, is := watch.Sensitive(edit); is {
			t.report.Sensitive = append(t.report.Sensitive, found)
		} else if hooks.Runs(f.Path) {
			t.report.Sensitive = append(t.report.Sensitive, risk.Sensitive{Path: f.name, Why: "git runs it as a hook"})
		}
		t.report.Exceptions = append(t.report.Exceptions, risk.Exceptions(f.name, edit.Before, edit.After)...)
	}
	return nil
}

// guardContent refuses secrets and stray files. A builder's were taken out before its commit, so these are a person's.
func (t *trial) guardContent(ctx context.Context) (err error) {
	scan := unwanted.Scan{Repo: t.project.Repo, Base: t.report.Base, Admitted: t.Admitted}
	find := scan.Find
	if t.WholeHistory {
		find = scan.FindInHistory
	}
	if t.report.Refused, err = find(ctx, t.report.Commit); err != nil || len(t.report.Refused) == 0 {
		return err
	}
	fix := "take it out of every commit"
	if first := t.report.Refused[0]; t.report.Refused.Admissible() {
		fix += "; if it is made up or meant, a person approves it, or gives `check` --waive " + proc.Quote(first.Waiver().Name)
	}
	t.fail(proof.Failure{Rule: proof.Guard, Message: "it adds " + t.report.Refused.String(), Fix: fix})
	return nil
}

func (t *trial) leadsOut(f changedFile) bool {
	if f.New.Mode != git.ModeLink {
		return false
	}
	content, err := t.project.Repo.Blob(f.New.ID)
	target := string(content)
	resolved := path.Join(path.Dir(f.Path), target)
	// After another link, ".." does not lead where the text says.
	climbsLate := slices.Contains(strings.Split(strings.TrimLeft(target, "./"), "/"), "..")
	return err != nil || path.IsAbs(target) || filepath.IsAbs(target) || risk.Outside(resolved) || climbsLate || risk.Match([]string{".git"}, resolved)
}

func (t *trial) unresolved(f changedFile) bool {
	if !slices.Contains(t.Conflicts, f.Path) || !f.New.Regular() {
		return false
	}
	content, _ := t.project.Repo.Blob(f.New.ID) // too large to read is too large to have been merged
	content = append([]byte("\n"), content...)
	return bytes.Contains(content, []byte("\n<<<<<<< ")) || bytes.Contains(content, []byte("\n>>>>>>> "))
}
