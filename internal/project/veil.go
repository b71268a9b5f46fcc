package project

import (
	"sluice/internal/git"
	"sluice/internal/risk"
)

// Veil returns stand-ins for a base and a head that lack the hidden files, and all history.
func (p *Project) Veil(base, head git.ID, hidden []string) (git.ID, git.ID, error) {
	veiledBase, err := p.without(base, hidden)
	if err != nil || head == base {
		return veiledBase, veiledBase, err
	}
	veiledHead, err := p.without(head, hidden, veiledBase)
	return veiledBase, veiledHead, err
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
