package git_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/base/git"
)

func TestHunksTurnOneTextIntoTheOther(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{
		"", "a", "b", "c", "d", "e", "f", "g", "+a", "-b", " c", "@@ -1 +9 @@", `\ d`,
	}), 0, 30)
	join := func(lines []string) []byte { return []byte(strings.Join(append(slices.Clone(lines), ""), "\n")) }
	rapid.Check(t, func(t *rapid.T) {
		before, after := texts.Draw(t, "before"), texts.Draw(t, "after")
		lines := slices.Clone(before)
		for _, hunk := range git.Hunks(join(before), join(after)) {
			start := hunk.Line - 1
			end := start + len(hunk.Removed)
			if !slices.Equal(lines[start:end], hunk.Removed) {
				t.Fatalf("%+v does not fit %q", hunk, lines)
			}
			lines = slices.Replace(lines, start, end, hunk.Added...)
		}
		if !slices.Equal(lines, after) {
			t.Fatalf("the hunks give %q", lines)
		}
	})
}

func TestHunksLeaveOutUnchangedLines(t *testing.T) {
	hunks := git.Hunks([]byte("a\nb\nc\nd"), []byte("a\nB\nc\nD"))
	if len(hunks) != 2 || hunks[1].Line != 4 || !slices.Equal(hunks[1].Added, []string{"D"}) {
		t.Errorf("got %+v", hunks)
	}
}
