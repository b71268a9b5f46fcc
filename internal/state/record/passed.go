package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/testreport"
)

// passedVersion is the format of the files in passed/.
const passedVersion = 1

// PassedTests is what one suite was seen to pass on one commit.
type PassedTests struct {
	Version int    `json:"version"`
	Commit  git.ID `json:"commit"`
	// Command is the suite's, as another one may rightly run other tests.
	Command string            `json:"command"`
	Tests   []testreport.Case `json:"tests"`
}

func (s *Store) passedDir(suite string) string {
	return filepath.Join(s.Dir, "passed", url.PathEscape(s.project+"@"+suite))
}

// KeepPassed remembers what a suite passed on a commit, and forgets all but the last few commits.
func (s *Store) KeepPassed(suite string, passed PassedTests) error {
	const kept = 8
	passed.Version = passedVersion
	data, err := json.Marshal(passed)
	if err == nil {
		err = document.WriteAtomic(filepath.Join(s.passedDir(suite), string(passed.Commit)+".json"), data, false)
	}
	if err != nil {
		return fmt.Errorf("remember which tests pass: %w", err)
	}
	commits := s.PassedCommits(suite)
	for _, old := range commits[min(len(commits), kept):] {
		_ = os.Remove(filepath.Join(s.passedDir(suite), string(old)+".json")) // the next time tries again
	}
	return nil
}

// PassedCommits returns the commits on which a suite's passing tests are known, the last seen first.
func (s *Store) PassedCommits(suite string) []git.ID {
	entries, _ := os.ReadDir(s.passedDir(suite)) // at first there is no such folder
	seen := map[git.ID]time.Time{}
	for _, entry := range entries {
		commit, isKept := strings.CutSuffix(entry.Name(), ".json")
		if info, err := entry.Info(); err == nil && isKept {
			seen[git.ID(commit)] = info.ModTime()
		}
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b git.ID) int { return seen[b].Compare(seen[a]) })
}

// Passed returns what a suite passed on a commit, if that is known.
func (s *Store) Passed(suite string, commit git.ID) (passed PassedTests, known bool) {
	data, err := os.ReadFile(filepath.Join(s.passedDir(suite), string(commit)+".json"))
	return passed, err == nil && json.Unmarshal(data, &passed) == nil && passed.Version == passedVersion
}
