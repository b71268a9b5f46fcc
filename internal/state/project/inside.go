package project

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/sandbox"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
)

// Inside returns the real place of a path from the project's root, or an absolute one, which need not exist. It
// refuses one that leads out of the project or into .git, also by a link.
func (p *Project) Inside(name string) (string, error) {
	place := filepath.Clean(name)
	if !filepath.IsAbs(place) {
		place = filepath.Join(p.Root, place)
	}
	place = sandbox.Real(place)
	within, err := filepath.Rel(p.Root, place)
	inGitDir := slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(within)), "/"), ".git")
	if err != nil || !filepath.IsLocal(within) || inGitDir {
		return "", finding.Usage("outside_project", name+" is outside the project", "name a path in "+p.Root)
	}
	// Or else a start in the home folder would open all that is in it.
	markers := []string{config.FileName, spec.TextFile, membersFile}
	if within != "." && p.Repo == nil && !slices.ContainsFunc(markers, document.Folder(p.Root).Exists) {
		return "", finding.Usage("no_project", p.Root+" is no project", "start Sluice with --project-dir")
	}
	return place, nil
}

// PlanInside is Inside for a plan, whose folder must hold no link that leads out either.
func (p *Project) PlanInside(name string) (string, error) {
	place, err := p.Inside(name)
	if err != nil {
		return "", err
	}
	return place, filepath.WalkDir(place, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			const fix = "name a plan file, or a folder of plans"
			return finding.Usage("no_plan", "there is no readable file or folder "+name, fix)
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			_, err = p.Inside(file)
		}
		return err
	})
}

// FromTop turns paths from a folder, or absolute ones, with commas between them, into ones from the checkout's root.
func (p *Project) FromTop(dir string, lists ...string) []string {
	var paths []string
	for _, list := range lists {
		for _, path := range board.SplitList(list) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(sandbox.Real(dir), path)
			} else if !sandbox.Within(path, string(p.BoardFolder())) {
				path = sandbox.Real(path)
			}
			relative, _ := filepath.Rel(string(p.BoardFolder()), path) // a scope with no such path is refused
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths
}
