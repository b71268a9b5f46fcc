package gate

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/secret"
	"sluice/internal/base/shell"
	"sluice/internal/model/proof"
	"sluice/internal/state/unwanted"
)

// refuseFiles fails Guard for some files, if there are any.
func refuseFiles(files []string, message, fix string) []proof.Failure {
	if len(files) == 0 {
		return nil
	}
	return []proof.Failure{{Rule: proof.Guard, Message: message + ": " + finding.Some(files, 10), Fix: fix}}
}

func protectedFilesUntouched(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	touched := e.Diff.NamesOf(func(f *File) bool {
		return risk.Protected(e.Settings, f.Name) && !slices.Contains(e.Excused, f.Name)
	})
	const fix = "leave them as they are; only a person changes them, on the main branch"
	return refuseFiles(touched, "protected files were changed", fix), nil
}

func linksStayInside(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	leadingOut := e.Diff.NamesOf(func(f *File) bool {
		if f.New.Mode != git.ModeLink {
			return false
		}
		target, err := e.Project.Repo.Blob(f.New.ID)
		return err != nil || leadsOut(f.Path, string(target))
	})
	const message = "links lead out of the repository, where no other checkout has their targets"
	return refuseFiles(leadingOut, message, "commit the files themselves"), nil
}

func leadsOut(link, target string) bool {
	if path.IsAbs(target) || filepath.IsAbs(target) {
		return true
	}
	resolved := path.Join(path.Dir(link), target)
	// After another link, ".." does not lead where the text says.
	climbsLate := slices.Contains(strings.Split(strings.TrimLeft(target, "./"), "/"), "..")
	return climbsLate || risk.Outside(resolved) || risk.Match([]string{".git"}, resolved)
}

func noConflictMarkers(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	unresolved := e.Diff.NamesOf(func(f *File) bool {
		if !slices.Contains(e.Conflicts, f.Path) {
			return false
		}
		content := append([]byte("\n"), f.After()...)
		return bytes.Contains(content, []byte("\n<<<<<<< ")) || bytes.Contains(content, []byte("\n>>>>>>> "))
	})
	const fix = "resolve the conflicts, keeping what both sides meant"
	return refuseFiles(unresolved, "conflict markers are left in", fix), nil
}

func testersFilesUntouched(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	head, err := e.Project.Repo.Files(e.Head, "")
	if err != nil {
		return nil, fmt.Errorf("read the tester's files: %w", err)
	}
	var changed []string
	for _, file := range slices.Sorted(maps.Keys(e.TesterFiles)) {
		entry, err := head.Entry(file)
		if err != nil || entry.ID != e.TesterFiles[file] {
			changed = append(changed, e.Project.FromRepo(file))
		}
	}
	const fix = "make the code pass them as they are; if one is wrong, say so and end with STATUS: BLOCKED"
	return refuseFiles(changed, "the tester's files were changed", fix), nil
}

// noSecretsOrStrayFiles finds only what a person added. A builder's were taken out before its commit.
func noSecretsOrStrayFiles(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	scan := unwanted.Scan{Repo: e.Project.Repo, Base: e.realBase, Admitted: e.Admitted}
	find := scan.Find
	if e.WholeHistory {
		find = scan.FindInHistory
	}
	refused, err := find(ctx, e.realHead)
	if err != nil {
		return nil, fmt.Errorf("look for secrets and stray files: %w", err)
	}
	if len(refused) == 0 {
		return nil, nil
	}
	e.Note(func(r *proof.Report) { r.Refused = refused })
	fix := "take it out of every commit"
	if refused.Admissible() {
		waiver := shell.Quote(refused[0].Waiver().Name)
		fix += "; if it is made up or meant, a person approves it, or gives `check` --waive " + waiver
	}
	return []proof.Failure{{Rule: proof.Guard, Message: "it adds " + refused.String(), Fix: fix}}, nil
}

// noPlaceholderIsLeft refuses code that still has the mark which Sluice put in place of a secret.
func noPlaceholderIsLeft(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	marks := func(content []byte) int { return bytes.Count(content, []byte(secret.Mark)) }
	left := e.Diff.NamesOf(func(f *File) bool {
		now := marks(f.After())
		return now > 0 && now > marks(f.Before()) && !risk.IsDocument(f.Name)
	})
	const fix = "a secret was taken out there: read it from the environment, or do without it"
	return refuseFiles(left, secret.Mark+" is left in", fix), nil
}
