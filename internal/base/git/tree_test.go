package git_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/testkit/gittest"
)

// randomFiles returns paths whose names sort differently as files and as folders, none inside another.
func randomFiles(random *rand.Rand, blobs []git.ID) map[string]git.Entry {
	names := []string{"a", "a.b", "a-b", "a0", "é", "b c"}
	files := map[string]git.Entry{}
	for range random.IntN(12) {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = names[random.IntN(len(names))]
		}
		file := strings.Join(parts, "/")
		if !slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(other string) bool {
			return strings.HasPrefix(other, file+"/") || strings.HasPrefix(file, other+"/")
		}) {
			files[file] = git.Entry{Mode: []git.Mode{git.ModeFile, "100755", git.ModeLink}[random.IntN(3)], ID: blobs[random.IntN(len(blobs))]}
		}
	}
	return files
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEditAndDiffAgreeWithGit(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			repo := gittest.New(t, "--object-format="+format)
			blobs := []git.ID{must(repo.WriteBlob([]byte("one"))), must(repo.WriteBlob([]byte("two")))}
			byGit := func(files map[string]git.Entry) git.ID {
				repo.Git("read-tree", "--empty")
				args := []string{"update-index", "--add"}
				for file, entry := range files {
					args = append(args, "--cacheinfo", string(entry.Mode)+","+string(entry.ID)+","+file)
				}
				repo.Git(args...)
				return git.ID(repo.Git("write-tree"))
			}
			random := rand.New(rand.NewPCG(1, 2))
			for range 40 {
				from, to := byGit(randomFiles(random, blobs)), byGit(randomFiles(random, blobs))
				edits, paths := map[string]git.Entry{}, ""
				for _, delta := range must(repo.Diff(from, to)) {
					edits[delta.Path] = delta.New
				}
				for _, file := range slices.Sorted(maps.Keys(edits)) {
					paths += file + "\x00"
				}
				want := strings.Split(repo.Git("diff-tree", "-r", "-z", "--name-only", string(from), string(to)), "\x00")
				if got := strings.Split(paths, "\x00"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("Diff found %q, and git %q", got, want)
				}
				if got := must(repo.Edit(from, edits)); got != to {
					t.Fatalf("applying the diff of %s and %s gave %s", from, to, got)
				}
			}
			repo.Git("fsck", "--strict", "--no-dangling")
		})
	}
}

func TestTransplantLeavesTheOldBaseBehind(t *testing.T) {
	repo := gittest.New(t)
	onto := repo.Save(map[string]string{"kept": "1\n"})
	base := repo.Save(map[string]string{"rejected": "1\n"})
	head := repo.Save(map[string]string{"work": "1\n"})
	merged := must(repo.Transplant(t.Context(), base, head, onto))
	if files := repo.Git("ls-tree", "--name-only", string(merged.Tree)); files != "kept\nwork" || len(merged.Conflicts) > 0 {
		t.Errorf("files %q, conflicts %q", files, merged.Conflicts)
	}
}

func TestSwapRefusesARefThatMoved(t *testing.T) {
	repo := gittest.New(t)
	first, second := repo.Save(nil), repo.Save(nil)
	if err := repo.Swap(git.Heads+"b", "", first); err != nil {
		t.Fatal(err)
	}
	if repo.Swap(git.Heads+"b", second, second) == nil || repo.Swap(git.Heads+"b", "", second) == nil {
		t.Fatal("a swap from the wrong value went through")
	}
	if err := repo.Swap(git.Heads+"b", first, second); err != nil || must(repo.Tip("b")) != second {
		t.Fatalf("the swap after a refused one: %v", err)
	}
}
