package job

import "sluice/internal/base/git"

// removeHidden swaps a clone's commits for stand-ins without the hidden files and without any history.
func (l *Local) removeHidden(clone *git.Clone, hidden []string) (err error) {
	if len(hidden) > 0 {
		clone.Apart = true
		clone.Base, clone.Head, err = l.project.WithoutHidden(clone.Base, clone.Head, hidden)
	}
	return err
}

// restoreHidden puts the files that a stand-in lacked back into a tree. One that the agent wrote in such a
// place stays, for the guard to refuse.
func (l *Local) restoreHidden(tree, standIn, commit git.ID) (git.ID, error) {
	repo := l.project.Repo
	hidden, err := repo.DiffCommits(standIn, commit)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, file := range hidden {
		if entry, err := repo.Lookup(tree, file.Path); err != nil {
			return "", err
		} else if !entry.Exists() {
			edits[file.Path] = file.New
		}
	}
	return repo.Edit(tree, edits)
}
