package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/testkit/gittest"
)

func linkTo(repo gittest.Repo, target string) git.Entry {
	return git.Entry{Mode: git.ModeLink, ID: must(repo.WriteBlob([]byte(target)))}
}

func TestPutFollowsLinksAndKeepsModes(t *testing.T) {
	repo := gittest.New(t)
	old, content := must(repo.WriteBlob([]byte("old"))), []byte("new")
	tree := must(repo.Edit("", map[string]git.Entry{
		"docs/plain": {Mode: git.ModeFile, ID: old}, "docs/deep/script": {Mode: "100755", ID: old},
		"module": {Mode: git.ModeSubmodule, ID: repo.Save(nil)},
		"file":   linkTo(repo, "docs/plain"), "chain": linkTo(repo, "deep/script"), "deep": linkTo(repo, "docs/deep"),
		"dangling": linkTo(repo, "new/file"), "back": linkTo(repo, "deep/../plain"),
		"up": linkTo(repo, "../out"), "absolute": linkTo(repo, "/docs/plain"), "circle": linkTo(repo, "circle"),
		"hooks": linkTo(repo, ".git/hooks"),
	}))
	for _, c := range []struct {
		name, file string
		mode       git.Mode
	}{
		{"docs/deep/script", "docs/deep/script", "100755"},
		{"file", "docs/plain", git.ModeFile},
		{"chain", "docs/deep/script", "100755"},
		{"deep/more/new", "docs/deep/more/new", git.ModeFile},
		{"dangling", "new/file", git.ModeFile},
		{"back", "docs/plain", git.ModeFile},
	} {
		edited := must(repo.Put(tree, c.name, content))
		want := git.Entry{Mode: c.mode, ID: must(repo.WriteBlob(content))}
		deltas := must(repo.Diff(tree, edited))
		if len(deltas) != 1 || deltas[0].Path != c.file || deltas[0].New != want {
			t.Errorf("writing %s changed %v, and not just %s", c.name, deltas, c.file)
		}
		files := must(repo.Files(must(repo.Scratch(edited)), ""))
		if got, err := files.ReadFile(c.name); string(got) != "new" || !files.Exists(c.name) {
			t.Errorf("%s reads as %q, %v", c.name, got, err)
		}
	}

	files := must(repo.Files(must(repo.Scratch(tree)), ""))
	for _, name := range []string{
		"up", "up/file", "absolute", "circle", "hooks/file", "docs", "deep", "docs/plain/file", "module", "module/file",
	} {
		if _, err := repo.Put(tree, name, content); err == nil {
			t.Errorf("%s was written", name)
		}
		if _, err := files.ReadFile(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("reading %s: %v", name, err)
		}
	}
}

func TestAFailedCommitLeavesTheIndexAlone(t *testing.T) {
	repo := gittest.New(t)
	repo.Save(map[string]string{"staged": "one", "edited": "one"})
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(repo.Top, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("staged", "two")
	repo.Git("add", "staged")
	for _, name := range []string{"staged", "edited", "new"} {
		write(name, "three")
	}
	before := repo.Git("ls-files", "--stage")
	err := repo.CommitOnly(t.Context(), "", "staged", "edited", "new") // git refuses an empty message
	if after := repo.Git("ls-files", "--stage"); err == nil || after != before {
		t.Errorf("%v; the index went from\n%s\nto\n%s", err, before, after)
	}
}
