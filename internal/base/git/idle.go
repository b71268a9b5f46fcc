package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// halfDone lists what a person may be in the middle of, by the file that git keeps meanwhile.
var halfDone = []struct{ marker, what, ending string }{
	{"rebase-apply/applying", "git am", "git am --abort"},
	{"rebase-apply", "a rebase", "git rebase --abort"},
	{"rebase-merge", "a rebase", "git rebase --abort"},
	{"BISECT_START", "a bisect", "git bisect reset"},
	{"MERGE_HEAD", "a merge", "git merge --abort"},
	{"CHERRY_PICK_HEAD", "a cherry-pick", "git cherry-pick --abort"},
	{"REVERT_HEAD", "a revert", "git revert --abort"},
	{"sequencer/todo", "a series of cherry-picks or reverts", "git cherry-pick --quit"},
}

// NeedIdle refuses while this checkout is in the middle of a rebase, a merge or the like. A commit would become
// part of that, or be lost when it is aborted.
func (r *Repo) NeedIdle() error { return needIdleGitDir(document.Folder(r.GitDir)) }

// NeedIdleBranch is NeedIdle for every checkout that is on a branch, or will return to it.
func (r *Repo) NeedIdleBranch(branch string) error {
	for _, gitDir := range r.gitDirs() {
		if !namesBranch(gitDir, branch, filesThatNameBranches...) {
			continue
		}
		if err := needIdleGitDir(gitDir); err != nil {
			return err
		}
	}
	return nil
}

// A rebase and a bisect detach HEAD, and note elsewhere the branches that they will come back to.
var filesThatNameBranches = []string{
	"HEAD", "rebase-merge/head-name", "rebase-merge/update-refs", "rebase-apply/head-name", "BISECT_START",
}

// gitDirs returns the git directory of each checkout.
func (r *Repo) gitDirs() []document.Folder {
	dirs := []document.Folder{document.Folder(r.CommonDir)}
	linked, _ := fs.Glob(os.DirFS(r.CommonDir), "worktrees/*") // the pattern is valid
	for _, name := range linked {
		dirs = append(dirs, document.Folder(filepath.Join(r.CommonDir, name)))
	}
	return dirs
}

// namesBranch reports whether one of some files in a git directory names a branch.
func namesBranch(gitDir document.Folder, branch string, files ...string) bool {
	for _, name := range files {
		content, _ := gitDir.ReadFile(name) // most of them are missing
		for word := range strings.FieldsSeq(string(content)) {
			// With reftable, HEAD is a stand-in that may mean any branch.
			if named := strings.TrimPrefix(word, Heads); named == branch || named == ".invalid" {
				return true
			}
		}
	}
	return false
}

func needIdleGitDir(gitDir document.Folder) error {
	for _, operation := range halfDone {
		if gitDir.Exists(operation.marker) {
			return finding.New("git_busy", operation.what+" is under way, and Sluice commits nothing meanwhile",
				"finish it, or end it with `"+operation.ending+"`; then run this again")
		}
	}
	return nil
}
