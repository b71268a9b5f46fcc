// Package record stores what Sluice knows about each change, and the log, in the repository's git directory.
package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/secret"
	"sluice/internal/model/change"
)

const (
	recordFile = "change.json"
	// ownCopy is a second one, to go by if the first is edited.
	ownCopy = ".change.json"
)

// Store is the record of one project's changes, kept in the repository's git directory.
type Store struct {
	Dir     string
	repo    *git.Repo
	project string

	mu       sync.Mutex
	followed map[string]*followed
	// namespaces holds that of each id that was asked for.
	namespaces       map[string]string
	sharesRepository func() bool
}

// NewStore returns the store for the project in a folder of the repository; "" is its root.
func NewStore(repo *git.Repo, project string) *Store {
	s := &Store{
		Dir: filepath.Join(repo.CommonDir, "sluice"), repo: repo, project: project,
		followed: map[string]*followed{}, namespaces: map[string]string{},
	}
	s.sharesRepository = sync.OnceValue(s.hasNeighbours)
	return s
}

// Secrets returns what must stand in none of its files.
func (s *Store) Secrets() *secret.Known { return s.repo.Secrets }

// Folder returns the folder with the files of the change that has a key.
func (s *Store) Folder(key string) string { return filepath.Join(s.Dir, "changes", key) }

// Outputs returns the folder with the prompts and replies of the change that has a key.
func (s *Store) Outputs(key string) string { return filepath.Join(s.Folder(key), "outputs") }

// ChangeDir returns the folder with the files of one of this project's changes.
func (s *Store) ChangeDir(id string) string { return s.Folder(keyOf(id, s.namespaceFor(id))) }

// Get returns a change, or nil if the project has none with this id.
func (s *Store) Get(id string) (*change.Change, error) {
	if !filepath.IsLocal(id) || strings.ContainsAny(id, `/\`) {
		return nil, nil
	}
	c, err := s.ByKey(keyOf(id, s.namespaceFor(id)))
	if c != nil && c.Project != s.project {
		return nil, nil
	}
	return c, err
}

// Find is Get for an id that a person typed: letter case is free, and an unknown id is an error.
func (s *Store) Find(id string) (*change.Change, error) {
	for _, spelling := range []string{id, strings.ToUpper(id), change.IDOfBranch(id)} {
		c, err := s.Get(spelling)
		if c != nil || err != nil {
			return c, err
		}
	}
	message := fmt.Sprintf("there is no change %q", id)
	return nil, finding.Usage("unknown_change", message, "`sluice status` lists the changes")
}

// SplitTarget parts what a person typed, such as "REQ-001/2" or a branch's name, into a change and what follows it.
func (s *Store) SplitTarget(typed string) (id, rest string) {
	typed = strings.TrimPrefix(typed, change.BranchPrefix+namespaceOf(s.project)+"/")
	id, rest, _ = strings.Cut(strings.TrimPrefix(typed, change.BranchPrefix), "/")
	return id, rest
}

// List returns the project's changes by id.
func (s *Store) List() ([]*change.Change, error) {
	all, err := s.All()
	return slices.DeleteFunc(all, func(c *change.Change) bool { return c.Project != s.project }), err
}

// All returns the changes of all the repository's projects.
func (s *Store) All() ([]*change.Change, error) {
	entries, err := os.ReadDir(filepath.Join(s.Dir, "changes"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list the changes: %w", err)
	}
	var changes []*change.Change
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		c, err := s.ByKey(entry.Name())
		if err != nil {
			return nil, err
		}
		if c != nil {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// Lock returns a named lock of the repository, not yet held. The system frees it when its
// holder dies, so that none is ever stale.
func (s *Store) Lock(name string) (*flock.Flock, error) { return s.lockIn(s.Dir, name+".lock") }

// SchedulerLock names the lock of the run that drives the repository's changes.
const SchedulerLock = "conductor"

// RunIsAtWork reports whether a run is at work.
func (s *Store) RunIsAtWork() bool {
	lock := flock.New(filepath.Join(s.Dir, SchedulerLock+".lock"))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func (*Store) lockIn(dir, name string) (*flock.Flock, error) {
	return flock.New(filepath.Join(dir, name)), os.MkdirAll(dir, 0o700)
}
