package setup

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sluice/internal/base/document"
	"sluice/internal/state/project"
	"sluice/internal/testkit/gittest"
)

func TestMain(m *testing.M) {
	// The command line may set others. Each check starts git some twenty times.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newProject(t *testing.T) (gittest.Repo, *project.Project) {
	repo := gittest.New(t)
	p := must(project.Open(t.Context(), repo.Top))
	t.Cleanup(p.Close)
	return repo, p
}

// edit drops, replaces and inserts lines. Each new line is unique, and named after its author.
func edit(t *rapid.T, lines []string, author string) (edited, added []string) {
	for i, line := range append(slices.Clone(lines), "") {
		choice := rapid.SampledFrom([]string{"keep", "keep", "keep", "keep", "keep", "keep", "drop", "replace", "insert"}).Draw(t, author)
		if choice == "replace" || choice == "insert" {
			added = append(added, fmt.Sprintf("%s größe %d", author, i))
			edited = append(edited, added[len(added)-1])
		}
		if line != "" && (choice == "keep" || choice == "insert") {
			edited = append(edited, line)
		}
	}
	return edited, added
}

func joined(lines []string, newline string) string {
	return strings.Join(append(slices.Clone(lines), ""), newline)
}

func TestUpgradeLosesNothingAndSettles(outer *testing.T) {
	const name = "AGENTS.md"
	ctx := outer.Context()
	repo, p := newProject(outer)
	disk := document.Folder(p.Root)
	rapid.Check(outer, func(t *rapid.T) {
		var base []string
		for i := range rapid.IntRange(1, 10).Draw(t, "lines") {
			base = append(base, fmt.Sprint("base ", i))
		}
		ours, mine := edit(t, base, "user")
		next, fresh := edit(t, base, "sluice")
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		saved := rapid.SampledFrom([]encoding.Encoding{encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}).Draw(t, "encoding")
		before := must(saved.NewEncoder().String(joined(ours, newline)))

		_, _ = os.Remove(filepath.Join(p.Root, name)), os.Remove(filepath.Join(p.Root, sharedBase)) // the last check's
		repo.Save(nil)
		must(install(ctx, p, map[string]string{name: joined(base, "\n")}, false, false))
		repo.Save(map[string]string{name: before})
		files := map[string]string{name: joined(next, "\n")}

		foretold := must(upgradeTo(ctx, p, files, true))
		if status := repo.Git("status", "--porcelain"); status != "" {
			t.Fatalf("a check wrote:\n%s", status)
		}
		done := must(upgradeTo(ctx, p, files, false))
		if !slices.Equal(done.Files, foretold.Files) {
			t.Fatalf("the check said %v, and the upgrade did %v", foretold.Files, done.Files)
		}

		raw := must(disk.ReadFile(name))
		text := must(document.Decode(name, raw)).Plain()
		got := strings.Split(text, "\n")
		for _, line := range slices.Concat(mine, fresh, base) {
			wanted := !slices.Contains(base, line) || slices.Contains(ours, line) && slices.Contains(next, line)
			if has := slices.Contains(got, line); wanted && !has || !wanted && has && !done.Findings.Failed() {
				t.Fatalf("%q is wanted: %t, in:\n%s", line, wanted, text)
			}
		}
		// A file without lines shows no line ends to keep.
		if want := must(saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", newline)))); len(ours) > 0 && !bytes.Equal(raw, want) {
			t.Fatalf("got %q, want %q", raw, want)
		}
		if done.Findings.Failed() != strings.Contains(text, "<<<<<<<") {
			t.Fatalf("%v is said of:\n%s", done.Findings, text)
		}
		if done.Findings.Failed() {
			repo.Save(map[string]string{name: before})
		}
		if again := must(upgradeTo(ctx, p, files, false)); len(again.Files) > 0 || again.Findings.Failed() {
			t.Fatalf("a second upgrade gives %+v", again)
		}
	})
}

func TestUpgradeAddsAndRetiresSkills(t *testing.T) {
	skill := func(agent, name string) string { return agent + "/skills/sluice-" + name + "/SKILL.md" }
	repo, p := newProject(t)
	old := map[string]string{"notes.md": "old\n", skill(".agents", "kept"): "old\n"}
	for _, name := range []string{"kept", "retired", "edited"} {
		old[skill(".claude", name)] = "old\n"
	}
	must(install(t.Context(), p, old, false, false))
	if err := os.RemoveAll(filepath.Join(p.Root, ".agents")); err != nil {
		t.Fatal(err)
	}
	repo.Save(map[string]string{skill(".claude", "edited"): "mine\n", skill(".claude", "taken"): "mine\n"})
	next := map[string]string{"AGENTS.md": "new\n"}
	for _, name := range []string{"kept", "new", "taken"} {
		next[skill(".claude", name)], next[skill(".agents", name)] = "new\n", "new\n"
	}

	done := must(upgradeTo(t.Context(), p, next, false))

	repo.Save(nil)
	got := map[string]string{}
	for name := range strings.FieldsSeq(repo.Git("ls-files")) {
		got[name] = string(must(document.Folder(p.Root).ReadFile(name)))
	}
	delete(got, sharedBase)
	want := map[string]string{
		"notes.md": "old\n", skill(".claude", "kept"): "new\n", skill(".claude", "new"): "new\n", skill(".claude", "edited"): "mine\n", skill(".claude", "taken"): "mine\n",
	}
	if !maps.Equal(got, want) || len(done.Findings) != 1 || done.Findings[0].Code != "skill_retired" {
		t.Errorf("got %q and %v", got, done.Findings)
	}
	if again := must(upgradeTo(t.Context(), p, next, true)); len(again.Files)+len(again.Findings) > 0 {
		t.Errorf("a second upgrade gives %+v", again)
	}
}
