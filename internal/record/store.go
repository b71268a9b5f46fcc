package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/secret"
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

// ByKey returns a change of any project, or nil.
func (s *Store) ByKey(key string) (*Change, error) {
	// The journal comes first: what a writer takes out of it meanwhile is then in the record.
	journal, err := os.ReadFile(filepath.Join(s.Folder(key), journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	file := filepath.Join(s.Folder(key), recordFile)
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	missing, edited := err != nil, !document.Sealed(data)
	if edited {
		if own, err := os.ReadFile(filepath.Join(s.Folder(key), ownCopy)); err == nil && document.Sealed(own) {
			data = own
		} else if missing {
			return nil, nil
		}
	}
	var c Change
	if err = json.Unmarshal(data, &c); err == nil && edited && !document.Sealed(data) {
		err = errors.New("it is not as Sluice wrote it")
	}
	if missing && c.State == Draft {
		return nil, nil // its first write is under way, or was cut off
	}
	if c.Version > changeVersion {
		return nil, finding.New("record_version", fmt.Sprintf("this record is version %d, and this Sluice reads version %d", c.Version, changeVersion),
			"install a newer Sluice").At(file, 0)
	}
	if err == nil {
		err = c.indexTasks()
	}
	if err == nil {
		err = c.validate()
	}
	if err != nil {
		return nil, finding.New("bad_record", "this record is damaged: "+err.Error(),
			"delete its folder; the work on its branch is taken up again by the next run").At(file, 0)
	}
	latest, journalEdited := c.replay(journal)
	if edited || journalEdited {
		latest.Distrust("its record was edited by something other than Sluice; the edit was ignored")
	}
	return latest, nil
}

// Get returns a change, or nil if the project has none with this id.
func (s *Store) Get(id string) (*Change, error) {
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
func (s *Store) Find(id string) (*Change, error) {
	for _, spelling := range []string{id, strings.ToUpper(id), IDOfBranch(id)} {
		if c, err := s.Get(spelling); c != nil || err != nil {
			return c, err
		}
	}
	return nil, finding.Usage("unknown_change", fmt.Sprintf("there is no change %q", id), "`sluice status` lists the changes")
}

// SplitTarget parts what a person typed, such as "REQ-001/2" or a branch's name, into a change and what follows it.
func (s *Store) SplitTarget(typed string) (id, rest string) {
	typed = strings.TrimPrefix(typed, BranchPrefix+namespaceOf(s.project)+"/")
	id, rest, _ = strings.Cut(strings.TrimPrefix(typed, BranchPrefix), "/")
	return id, rest
}

// List returns the project's changes by id.
func (s *Store) List() ([]*Change, error) {
	all, err := s.All()
	return slices.DeleteFunc(all, func(c *Change) bool { return c.Project != s.project }), err
}

// All returns the changes of all the repository's projects.
func (s *Store) All() ([]*Change, error) {
	entries, err := os.ReadDir(filepath.Join(s.Dir, "changes"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var changes []*Change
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

// ConductorLock names the lock of the run that drives the repository's changes.
const ConductorLock = "conductor"

// Conducted reports whether a run is at work.
func (s *Store) Conducted() bool {
	lock := flock.New(filepath.Join(s.Dir, ConductorLock+".lock"))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func (*Store) lockIn(dir, name string) (*flock.Flock, error) {
	return flock.New(filepath.Join(dir, name)), os.MkdirAll(dir, 0o700)
}
