package git_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/testkit/gittest"
)

// histories makes commits with random edits of a few paths, which collide often.
type histories struct {
	gittest.Repo
	random *rand.Rand
}

func (h histories) edited(commit git.ID, edits int) git.ID {
	paths := []string{"a", "a/b", "a/b/c", "a/d", "e/f", "e/g", "h/f", "h/g", "i", "j", "k", "l/m"}
	for range edits {
		var entry git.Entry
		if h.random.IntN(4) > 0 {
			entry = git.Entry{Mode: git.ModeFile, ID: must(h.WriteBlob(fmt.Appendln(nil, h.random.IntN(4))))}
		}
		commit = must(h.ScratchEdit(commit, map[string]git.Entry{paths[h.random.IntN(len(paths))]: entry}, commit))
	}
	return commit
}

// parted returns a child of a commit that no random edit gives, since equal edits make equal commits.
func (h histories) parted(commit git.ID) git.ID {
	own := map[string]git.Entry{"own": {Mode: git.ModeFile, ID: must(h.WriteBlob(nil))}}
	return must(h.ScratchEdit(commit, own, commit))
}

// mergedByGit returns the tree that `git merge` leaves in a checkout, or "" for a conflict.
func (h histories) mergedByGit(t *testing.T, ours, theirs git.ID) git.ID {
	h.Git("checkout", "-q", "--force", "--detach", string(ours))
	if _, err := h.Run(t.Context(), "merge", "-q", "--no-edit", string(theirs)); err != nil {
		return ""
	}
	return must(h.TreeOf("HEAD"))
}

func TestMergeAgreesWithGitWhereverTheChangeWasBuilt(t *testing.T) {
	h := histories{gittest.New(t), rand.New(rand.NewPCG(1, 0))}
	start := h.Save(map[string]string{"z": "z"})
	// Each returns a target for a change whose base is a parent's work on top of main.
	targets := map[string]func(older, main, parent git.ID) git.ID{
		"the parent has landed": func(_, _, parent git.ID) git.ID { return h.parted(parent) },
		"another target branch": func(_, main, _ git.ID) git.ID { return h.parted(main) },
		"a reset main":          func(older, _, _ git.ID) git.ID { return h.parted(older) },
		"a squashed parent": func(_, main, parent git.ID) git.ID {
			return must(h.Scratch(must(h.TreeOf(h.parted(parent))), main))
		},
	}
	for _, name := range []string{"the parent has landed", "another target branch", "a reset main", "a squashed parent"} {
		clean := 0
		for range 25 {
			older := h.edited(start, 3)
			main := h.edited(older, 1)
			parent := h.edited(main, 2)
			ours, theirs := h.edited(targets[name](older, main, parent), 1), h.edited(parent, 2)
			got := must(h.Merge(t.Context(), ours, theirs))
			if len(got.Conflicts) > 0 {
				got.Tree = ""
			} else {
				clean++
			}
			if want := h.mergedByGit(t, ours, theirs); got.Tree != want {
				graph := h.Git("log", "--graph", "--raw", "--format=%h", string(ours), string(theirs))
				t.Fatalf("%s: the merge gives %q, and git %q:\n%s", name, got.Tree, want, graph)
			}
		}
		if clean == 0 {
			t.Errorf("%s: every merge conflicted, so no tree was compared", name)
		}
	}
}

func TestTransplantAgreesWithAMergeSinceItsBase(t *testing.T) {
	h := histories{gittest.New(t), rand.New(rand.NewPCG(2, 0))}
	start := h.Save(map[string]string{"z": "z"})
	for range 200 {
		base := h.edited(start, 4)
		onto, head := h.edited(h.parted(base), 3), h.edited(base, 2)
		got, err := h.Transplant(t.Context(), base, head, onto)
		want, wantErr := h.Merge(t.Context(), onto, head)
		conflicts := len(want.Conflicts) > 0
		if (err != nil) != (wantErr != nil) || conflicts != (len(got.Conflicts) > 0) || !conflicts && got.Tree != want.Tree {
			graph := h.Git("log", "--graph", "--raw", "--format=%h", string(onto), string(head))
			t.Fatalf("%v (%v), and git says %v (%v):\n%s", got, err, want, wantErr, graph)
		}
	}
}
