package project

import (
	"fmt"
	"path"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
)

// protectLinkTargets extends the settings to the files that protected and hidden paths lead to through links.
// Without that, an edit of the target would change a protected file.
func (p *Project) protectLinkTargets(settings *config.Settings, commit git.ID) error {
	links, err := p.Repo.Links(commit)
	if err != nil || len(links) == 0 {
		return err
	}
	files, err := p.Repo.Files(commit, "")
	if err != nil {
		return err
	}
	// A target may be a link itself, or lie behind one, so this goes on until nothing is added.
	for added := true; added; {
		added = false
		for link, target := range links {
			aliases, err := aliasesOf(files, link, target, links)
			if err != nil {
				return fmt.Errorf("follow the link %s: %w", link, err)
			}
			for alias, file := range aliases {
				added = passProtection(settings, p.FromRepo(alias), p.FromRepo(file)) || added
			}
		}
	}
	return nil
}

// aliasesOf returns the paths that a link provides, each with the path that it stands for.
func aliasesOf(files git.Files, link, target string, links map[string]string) (map[string]string, error) {
	target = throughLinkedFolders(target, links)
	aliases := map[string]string{link: target}
	below, err := files.List(target)
	for _, file := range below {
		aliases[path.Join(link, strings.TrimPrefix(file, target+"/"))] = file
	}
	return aliases, err
}

// throughLinkedFolders returns a path with the links among its folders followed.
func throughLinkedFolders(file string, links map[string]string) string {
	const mostLinks = 40
	dir := path.Dir(file)
	for followed := 0; dir != "." && followed < mostLinks; {
		if target, isLink := links[dir]; isLink {
			file, followed = path.Join(target, strings.TrimPrefix(file, dir+"/")), followed+1
			dir = file
		}
		dir = path.Dir(dir)
	}
	return file
}

// passProtection gives a file the protection that another name for it has, and reports whether that was news.
func passProtection(settings *config.Settings, alias, file string) bool {
	protect := &settings.Protect
	switch {
	case risk.Match(protect.Hidden, alias) && !risk.Match(protect.Hidden, file):
		protect.Hidden = append(protect.Hidden, file)
	case risk.Protected(settings, alias) && !risk.Protected(settings, file):
		protect.Paths = append(protect.Paths, file)
	default:
		return false
	}
	return true
}
