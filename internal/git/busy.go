package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/finding"
)

// NeedIdle returns an error if git is in the middle of something on a branch, in any checkout. To move the
// branch then would make that operation fail, or have its --abort drop the move.
func (r *Repo) NeedIdle(branch string) error {
	for _, gitDir := range r.gitDirs() {
		operation := operationOn(gitDir, branch)
		if operation == "" {
			continue
		}
		message := fmt.Sprintf("`git %s` is under way on %s", operation, branch)
		return finding.New("git_busy", message, "finish or abort it, then run this again")
	}
	return nil
}

// gitDirs returns the git directory of each checkout.
func (r *Repo) gitDirs() []string {
	dirs := []string{r.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
	}
	return dirs
}

// A rebase and a bisect detach HEAD, and note in these files the branches that they will come back to.
var notesOfBranches = [][2]string{
	{"rebase-merge/head-name", "rebase"},
	{"rebase-merge/update-refs", "rebase"},
	{"rebase-apply/head-name", "rebase"},
	{"BISECT_START", "bisect"},
}

// These files exist while an operation works on the branch that is checked out.
var marksOfOperations = [][2]string{
	{"rebase-apply/applying", "am"},
	{"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"},
	{"REVERT_HEAD", "revert"},
	{"sequencer/todo", "cherry-pick"},
	{"BISECT_LOG", "bisect"},
}

// operationOn names the git command that one checkout has left unfinished on a branch, or returns "".
func operationOn(gitDir, branch string) string {
	for _, note := range notesOfBranches {
		content, _ := os.ReadFile(filepath.Join(gitDir, note[0])) // without the file, no branch is noted
		names := strings.Fields(string(content))
		if slices.Contains(names, branch) || slices.Contains(names, Heads+branch) {
			return note[1]
		}
	}
	if !mayHaveCheckedOut(gitDir, branch) {
		return ""
	}
	for _, mark := range marksOfOperations {
		if _, err := os.Stat(filepath.Join(gitDir, mark[0])); err == nil {
			return mark[1]
		}
	}
	return ""
}

// mayHaveCheckedOut reads a checkout's HEAD file. With reftable that file is a stand-in, and any branch may be meant.
func mayHaveCheckedOut(gitDir, branch string) bool {
	content, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // a checkout without one has no branch
	ref := strings.TrimPrefix(strings.TrimSpace(string(content)), "ref: "+Heads)
	return ref == branch || ref == ".invalid"
}
