package soaktest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// outcome words all that must not depend on what a run went through: main's files and merges, the
// checkout, and each change's state and attempts.
func (w *world) outcome() string {
	w.t.Helper()
	var status struct {
		Results []struct {
			ID, State string
			Attempts  int
		}
	}
	w.check(json.Unmarshal([]byte(w.must("sluice", "status", "--json")), &status))
	return fmt.Sprintf("files:\n%smerges:\n%suncommitted:\n%schanges: %v\n", w.must("git", "ls-tree", "-r", "main"),
		w.must("git", "log", "--first-parent", "--format=%s", "main"), w.must("git", "status", "--porcelain", "--ignored"), status.Results)
}

// assertWhole compares the world with an undisturbed one, and checks the repository and the log.
func (w *world) assertWhole(undisturbed string) {
	w.t.Helper()
	if got := w.outcome(); got != undisturbed {
		w.t.Errorf("it ended with\n%s\nand an undisturbed run with\n%s", got, undisturbed)
	}
	if said := w.must("git", "fsck", "--strict", "--no-dangling"); said != "" {
		w.t.Errorf("git fsck: %s", said)
	}
	gitDir := filepath.Join(w.repo, ".git")
	w.check(fs.WalkDir(os.DirFS(gitDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".lock") && !strings.HasPrefix(name, "sluice/") {
			w.t.Errorf("git's lock %s is left", name)
		}
		return err
	}))
	log, err := os.ReadFile(filepath.Join(gitDir, "sluice", "log.jsonl"))
	w.check(err)
	for line := range strings.Lines(string(log)) {
		if !json.Valid([]byte(line)) {
			w.t.Errorf("the log has a torn line: %q", line)
		}
	}
}

// workspaceRun is a workspace during the life of one Sluice process.
type workspaceRun struct{ start, slot string }

// assertNoCallRepeated checks that the agent finished each call once. The last call in a workspace whose
// warden was killed is excused, since nothing was left to see it end.
func (w *world) assertNoCallRepeated(unwatched map[workspaceRun]bool) {
	w.t.Helper()
	log, err := os.ReadFile(filepath.Join(w.dir, "log", "calls"))
	w.check(err)
	finished, last := map[string]int{}, map[workspaceRun]string{}
	for line := range strings.Lines(string(log)) {
		fields := strings.Fields(line)
		at, call := workspaceRun{fields[1], fields[2]}, fields[3]
		if fields[0] == "finished" {
			finished[call]++
			last[at] = call
		} else if last[at] == call {
			finished[call]-- // it was stopped between its last line and its exit
			delete(last, at)
		}
	}
	for at := range unwatched {
		finished[last[at]]--
	}
	for call, count := range finished {
		if count > 1 {
			w.t.Errorf("%s was finished %d times:\n%s", call, count, log)
		}
	}
}
