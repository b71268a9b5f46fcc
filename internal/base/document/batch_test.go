package document

import (
	"encoding/json"
	"maps"
	"os"
	"testing"
)

func contents(t *testing.T, folder Folder) map[string]string {
	t.Helper()
	names, err := folder.List(".")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range names {
		content, _ := folder.ReadFile(name)
		files[name] = string(content)
	}
	return files
}

func batchWith(t *testing.T, files map[string]string) Batch {
	t.Helper()
	b := Batch{Folder: Folder(t.TempDir()), Journal: "state/journal"}
	for name, text := range files {
		if err := b.Folder.Replace(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

func TestUndoAfterACrashAtEveryStep(t *testing.T) {
	before := map[string]string{"edited": "old", "dir/gone": "old", "emptied": "old"}
	swaps := []swapped{
		{"edited", []byte("old"), []byte("new")},
		{"dir/gone", []byte("old"), nil},
		{"new/file", nil, []byte("new")},
		{"emptied", []byte("old"), []byte{}},
	}
	record, _ := json.Marshal(journal{1, swaps})
	for done := range len(swaps) + 1 {
		b := batchWith(t, before)
		for _, file := range append([]swapped{{Name: b.Journal, New: record}, {Name: ".writing-1", New: []byte("n")}}, swaps[:done]...) {
			if err := b.put(file.Name, file.New); err != nil {
				t.Fatal(err)
			}
		}
		if err := b.Undo(); err != nil || !maps.Equal(contents(t, b.Folder), before) {
			t.Errorf("after %d files: %v, %v", done, err, contents(t, b.Folder))
		}
	}
}

func TestUndoKeepsALaterEdit(t *testing.T) {
	record, _ := json.Marshal(journal{1, []swapped{{"file", []byte("old"), []byte("new")}}})
	b := batchWith(t, map[string]string{"state/journal": string(record), "file": "new, and edited"})
	if err := b.Undo(); err != nil || !maps.Equal(contents(t, b.Folder), map[string]string{"file": "new, and edited"}) {
		t.Errorf("%v, %v", err, contents(t, b.Folder))
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	for _, name := range []string{"../out", ".GIT/config", "link/file", "a/file", "b/under-a-new-file"} {
		b := batchWith(t, map[string]string{"a": "old"})
		if err := os.Symlink(t.TempDir(), b.Folder.path("link")); err != nil {
			t.Skip("no links here:", err)
		}
		before := contents(t, b.Folder)
		err := b.Write(map[string][]byte{"a": []byte("new"), "b": []byte("new"), name: []byte("new")})
		if err == nil || !maps.Equal(contents(t, b.Folder), before) {
			t.Errorf("%s: %v, %v", name, err, contents(t, b.Folder))
		}
	}
}
