package git_test

import (
	"strings"
	"testing"

	"sluice/internal/testkit/gittest"
)

func TestCommitIsWhatGitWouldWrite(t *testing.T) {
	repo := gittest.New(t)
	parent := repo.Save(map[string]string{"a": "a"})
	t.Setenv("GIT_AUTHOR_NAME", " Zoë <the> Author ")
	tree, err := repo.TreeOf(parent)
	if err != nil {
		t.Fatal(err)
	}
	const message = "Café\n\n# A heading\n\nKey: value"
	commit, err := repo.Commit(t.Context(), tree, message, parent, parent)
	if err != nil {
		t.Fatal(err)
	}
	date := strings.TrimSpace(repo.Git("log", "-1", "--format=%ad", "--date=raw", string(commit)))
	t.Setenv("GIT_AUTHOR_DATE", date)
	t.Setenv("GIT_COMMITTER_DATE", date)
	if want := strings.TrimSpace(repo.Git("commit-tree", string(tree), "-p", string(parent), "-p", string(parent), "-m", message)); string(commit) != want {
		t.Errorf("it wrote\n%s\nand git\n%s", repo.Git("cat-file", "-p", string(commit)), repo.Git("cat-file", "-p", want))
	}
}
