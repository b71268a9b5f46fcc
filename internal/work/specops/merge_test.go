package specops

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "6") // the command line may still give another
	os.Exit(m.Run())
}

// merge takes one file through a step. An empty base or incoming text is no file.
func merge(t rapid.TB, name, base, local, incoming string) (string, Outcome) {
	t.Helper()
	files := func(text string) render {
		if text == "" {
			return render{}
		}
		return render{name: text}
	}
	st := &step{entry: Entry{PackID: "pack", Version: "v2"}, base: files(base), incoming: files(incoming), next: spec.Load(files(incoming))}
	doc, err := document.Decode(name, []byte(local))
	if err != nil {
		t.Fatal(err)
	}
	file, err := st.mergeFile(context.Background(), name, doc, false)
	if err != nil {
		t.Fatal(err)
	}
	return file.text, file.Outcome
}

const head = "# Matrix\n\n| Requirement | Scenario ID | Feature file | Status |\n|---|---|---|---|\n"

func line(n int, feature, status string) string {
	return fmt.Sprintf("| REQ-%03d | SCN-%03d | %s | %s |\n", n, n, feature, status)
}

func TestMerge(t *testing.T) {
	one, two, own := line(1, "a", "Draft"), line(2, "b", "Draft"), line(9, "z", "Draft")
	for name, c := range map[string]struct{ file, base, local, incoming, want string }{
		"last row done, row appended": {
			spec.MatrixFile, head + one, head + line(1, "a", "Implemented"), head + one + two, head + line(1, "a", "Implemented") + two,
		},
		"two cells of one row": {
			spec.MatrixFile, head + one, head + line(1, "a", "Verified"), head + line(1, "c", "Approved"), head + line(1, "c", "Verified"),
		},
		"deprecated although done": {
			spec.MatrixFile, head + one, head + line(1, "a", "Verified"), head + line(1, "a", "Deprecated"), head + line(1, "a", "Deprecated"),
		},
		"one cell on both sides": {
			spec.MatrixFile, head + one + two, head + line(1, "x", "Draft") + two, head + line(1, "y", "Draft") + two,
			head + "<<<<<<< project\n" + line(1, "x", "Draft") + "=======\n" + line(1, "y", "Draft") + ">>>>>>> pack v2\n" + two,
		},
		"a deleted row stays deleted": {spec.MatrixFile, head + one, head + own, head + one + two, head + own + two},
		"joins a table with other columns": {
			spec.MatrixFile, "", "# Ours\n\n| STATUS | Requirement | Scenario | Owner |\n|-|-|-|-|\n\nNotes\n", head + one,
			"# Ours\n\n| STATUS | Requirement | Scenario | Owner |\n|-|-|-|-|\n| Draft | REQ-001 | SCN-001 | - |\n\nNotes\n",
		},
		"removal leaves others' rows": {spec.MatrixFile, head + one, head + own + one, "", head + own},
		"both append a section": {
			spec.TextFile, "# P\n\n## REQ-001 A\n", "# P\n\n## REQ-001 A\n\n### Ours\n\n## REQ-009 Z\n", "# P\n\n## REQ-001 A\n\n## REQ-002 B\n",
			"# P\n\n## REQ-001 A\n\n### Ours\n\n## REQ-002 B\n\n## REQ-009 Z\n",
		},
		"two packs use one heading": {
			spec.RulesFile, "# B\n\n## Role\nb\n", "# A\n\n## Role\na\n\n# B\n\n## Role\nb\n", "# B\n\n## Role\nc\n", "# A\n\n## Role\na\n\n# B\n\n## Role\nc\n",
		},
		"white space at the ends is no conflict":      {"a.feature", "a\nb\n", "a \nb \n \n", "a\nb\nc\n", "a\nb\nc\n"},
		"text without a heading joins no requirement": {spec.TextFile, "", "## REQ-009 Z\n", "Hello\n", "Hello\n\n## REQ-009 Z\n"},
		"a heading in code is text": {
			spec.RulesFile, "# A\n```\n# x\n```\n", "# Own\n\n# A\n```\n# x\n```\n", "# A\n```\n# y\n```\n", "# Own\n\n# A\n```\n# y\n```\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got, _ := merge(t, c.file, c.base, c.local, c.incoming); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

// edit returns lines after random edits, and the marks that those left.
func edit(t *rapid.T, lines []string, side string) (edited, marks []string) {
	edited = slices.Clone(lines)
	for n := range rapid.IntRange(0, 6).Draw(t, side+" edits") {
		mark, at := fmt.Sprintf("%s%dx", side, n), rapid.IntRange(0, len(edited)-1).Draw(t, "line")
		id := rapid.IntRange(1, 7).Draw(t, "id")
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			if len(edited) > 1 {
				edited = slices.Delete(edited, at, at+1)
			}
		case 1:
			cells := strings.Split(strings.TrimSuffix(edited[at], "\n"), " | ")
			cell := rapid.IntRange(0, max(len(cells)-2, 0)).Draw(t, "cell")
			cells[cell] += " " + mark
			edited[at] = strings.Join(cells, " | ") + "\n"
		default:
			edited = slices.Insert(edited, at+1, rapid.SampledFrom([]string{
				mark + "\n", "\n", "```\n", "## " + mark + "\n", fmt.Sprintf("## REQ-%03d %s\n", id, mark), line(id, mark, "Draft"), line(id, "a", mark),
			}).Draw(t, "new line"))
		}
		marks = append(marks, mark)
	}
	text := strings.Join(edited, "")
	return edited, slices.DeleteFunc(marks, func(mark string) bool { return !strings.Contains(text, mark) })
}

func TestSyncNeverLosesALocalLine(t *testing.T) {
	original := slices.Collect(strings.Lines("Intro\n\n# Pack\n\n## REQ-001 One\n\nFirst\nSecond\n\n### Notes\n\nSame\n\n## REQ-002 Two\n\n### Notes\n\nSame\n\n" +
		head + line(1, "a", "Draft") + line(2, "b", "Draft") + line(3, "c", "Draft") + "\nEnd\n"))
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{spec.TextFile, spec.MatrixFile, "features/a.feature"}).Draw(t, "file")
		mine, marks := edit(t, original, "local")
		theirs, _ := edit(t, original, "pack")
		base, local, incoming := strings.Join(original, ""), strings.Join(mine, ""), strings.Join(theirs, "")
		switch rapid.SampledFrom([]string{"sync", "sync", "sync", "add", "remove"}).Draw(t, "command") {
		case "add":
			base, marks = "", mine
		case "remove":
			incoming = ""
		}
		merged, _ := merge(t, name, base, local, incoming)
		for _, mark := range marks {
			if !strings.Contains(merged, mark) {
				t.Fatalf("lost %q\n--- local\n%s--- pack\n%s--- merged\n%s", mark, local, incoming, merged)
			}
		}
	})
}
