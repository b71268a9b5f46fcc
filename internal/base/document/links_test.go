package document

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// maze is a checkout full of links, beside a folder that is outside it.
type maze struct {
	Batch
	world Folder
}

func randomName(random *rand.Rand) string {
	parts := make([]string, 1+random.IntN(2))
	for i := range parts {
		parts[i] = string(rune('a' + random.IntN(4)))
	}
	return path.Join(parts...)
}

// newMaze makes links of every kind: to files, folders and nothing, in chains and circles, absolute and outward.
func newMaze(t *testing.T, random *rand.Rand) maze {
	t.Helper()
	world := Folder(t.TempDir())
	checkout := Folder(world.path("checkout"))
	for _, name := range []string{"checkout/.git/a", "outside/a"} {
		if err := os.MkdirAll(world.path(name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("outside", world.path("link")); err != nil {
		t.Skip("no links here:", err)
	}
	starts := []string{"", "", "", "../", "../outside/", ".git/", string(checkout) + "/", world.path("outside") + "/"}
	// What cannot be made, because of what came before it, is left out.
	for range 8 {
		file := checkout.path(randomName(random))
		_ = os.MkdirAll(filepath.Dir(file), 0o755)
		if random.IntN(2) == 0 {
			_ = os.WriteFile(file, []byte("old"), []fs.FileMode{0o644, 0o755, 0o600}[random.IntN(3)])
			continue
		}
		_ = os.Symlink(starts[random.IntN(len(starts))]+randomName(random), file)
	}
	return maze{Batch{Folder: checkout, Journal: "journal"}, world}
}

// state describes every file and link there is.
func (m maze) state(t *testing.T) map[string]string {
	t.Helper()
	names, err := m.world.List(".")
	if err != nil {
		t.Fatal(err)
	}
	state := map[string]string{}
	for _, name := range names {
		if target, err := os.Readlink(m.world.path(name)); err == nil {
			state[name] = "link to " + target
			continue
		}
		info, _ := os.Stat(m.world.path(name))
		content, _ := m.world.ReadFile(name)
		state[name] = fmt.Sprint(info.Mode(), " ", string(content))
	}
	return state
}

// systemFile returns the file that the system opens for a name, from the maze's world.
func (m maze) systemFile(name string) (string, error) {
	file, err := filepath.EvalSymlinks(m.Folder.path(name))
	if err != nil {
		return "", err
	}
	file, err = filepath.Rel(realFolder(string(m.world)), file)
	return filepath.ToSlash(file), err
}

func isInCheckout(file string) bool { return strings.HasPrefix(file, "checkout/") && !inGitDir(file) }

func TestAWriteChangesOnlyTheFileThatItsNameLeadsTo(t *testing.T) {
	throughLinks, refused := 0, 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		m, name := newMaze(t, random), randomName(random)
		want := m.state(t)
		if err := m.Write(map[string][]byte{name: []byte("new")}); err != nil {
			refused++
			file, _ := m.systemFile(name)
			route, _ := m.Folder.Route(name)
			if isInCheckout(file) && want[file] != "" && filepath.IsLocal(route.File) {
				t.Errorf("seed %d: %s is the file %s, and was refused: %v", seed, name, file, err)
			}
		} else {
			file, err := m.systemFile(name)
			if err != nil || !isInCheckout(file) {
				t.Fatalf("seed %d: %s was written to %q, %v", seed, name, file, err)
			}
			mode, _, existed := strings.Cut(want[file], " ")
			if !existed {
				mode = "-rw-r--r--"
			}
			want[file] = mode + " new"
			if file != "checkout/"+name {
				throughLinks++
			}
		}
		if got := m.state(t); !maps.Equal(got, want) {
			t.Fatalf("seed %d: after writing %s there is\n%v\nand not\n%v", seed, name, got, want)
		}
	}
	if throughLinks < 20 || refused < 20 {
		t.Errorf("only %d writes went through a link, and %d were refused", throughLinks, refused)
	}
}

func TestUndoThroughLinksLeavesAllAsItWas(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		m, name := newMaze(t, random), randomName(random)
		if m.Check(map[string][]byte{name: []byte("new")}) != nil {
			continue
		}
		before := m.state(t)
		old, _ := m.content(name)
		record, _ := json.Marshal(journal{1, []swapped{{name, old, []byte("new")}}})
		for _, err := range []error{m.put(m.Journal, record), m.put(name, []byte("new")), m.Undo()} {
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if after := m.state(t); !maps.Equal(after, before) {
			t.Fatalf("seed %d: after undoing %s there is\n%v\nand not\n%v", seed, name, after, before)
		}
	}
}

func TestABatchSparesWhatIsTheUsers(t *testing.T) {
	b := batchWith(t, map[string]string{"file": "old", ".writing-notes.md": "mine"})
	if err := os.Symlink("file", b.Folder.path("link")); err != nil {
		t.Skip("no links here:", err)
	}
	before := contents(t, b.Folder)
	for what, files := range map[string]map[string][]byte{
		"a link is removed":           {"link": nil},
		"one file gets two contents":  {"link": []byte("one"), "file": []byte("two")},
		"a write fails, and is swept": {"new": []byte("one"), "new/under": []byte("two")},
	} {
		if err := b.Write(files); err == nil || !maps.Equal(contents(t, b.Folder), before) {
			t.Errorf("%s: %v, %v", what, err, contents(t, b.Folder))
		}
	}
}
