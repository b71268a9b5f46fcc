package project

import (
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
)

// WithoutHidden returns stand-ins for a base and a head that lack the hidden files, and all history.
func (p *Project) WithoutHidden(base, head git.ID, hidden []string) (git.ID, git.ID, error) {
	visibleBase, err := p.without(base, hidden)
	if err != nil || head == base {
		return visibleBase, visibleBase, err
	}
	visibleHead, err := p.without(head, hidden, visibleBase)
	return visibleBase, visibleHead, err
}

func (p *Project) without(commit git.ID, hidden []string, parents ...git.ID) (git.ID, error) {
	tree, err := p.Repo.TreeOf(commit)
	if err != nil {
		return "", err
	}
	files, err := p.Repo.Diff("", tree)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, file := range files {
		if risk.Match(hidden, p.FromRepo(file.Path)) {
			edits[file.Path] = git.Entry{}
		}
	}
	return p.Repo.ScratchEdit(commit, edits, parents...)
}
