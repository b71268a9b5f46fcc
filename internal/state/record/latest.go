package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"sluice/internal/model/change"
)

// followed is a change that is kept in memory for as long as its files stay the same.
type followed struct {
	sync.Mutex
	change *change.Change
	stamp  stamp
	// appendable says that the journal holds only what this process wrote.
	appendable bool
}

type stamp struct {
	record  fs.FileInfo
	journal int64
}

func (s *Store) stampOf(id string) (now stamp) {
	now.record, _ = os.Stat(filepath.Join(s.ChangeDir(id), recordFile)) // reading it reports what is wrong
	if journal, err := os.Stat(filepath.Join(s.ChangeDir(id), journalFile)); err == nil {
		now.journal = journal.Size()
	}
	return now
}

func (a stamp) equal(b stamp) bool {
	return a.journal == b.journal && os.SameFile(a.record, b.record) &&
		a.record.Size() == b.record.Size() && a.record.ModTime().Equal(b.record.ModTime())
}

// follow returns a change's place in memory, locked.
func (s *Store) follow(id string) *followed {
	s.mu.Lock()
	if s.followed[id] == nil {
		s.followed[id] = &followed{}
	}
	f := s.followed[id]
	s.mu.Unlock()
	f.Lock()
	return f
}

func (s *Store) refresh(id string, f *followed) (err error) {
	if now := s.stampOf(id); f.change == nil || !now.equal(f.stamp) {
		f.change, err = s.Get(id)
		f.stamp, f.appendable = now, now.journal == 0
	}
	return err
}

// Latest is Get for a caller that asks again and again, and does not edit what it gets.
func (s *Store) Latest(id string) (*change.Change, error) {
	f := s.follow(id)
	defer f.Unlock()
	err := s.refresh(id, f)
	c := f.change
	if c != nil && len(c.Tasks) == 1 {
		f.change = nil // it has no journal, and a run may have thousands like it
	}
	return c, err
}
