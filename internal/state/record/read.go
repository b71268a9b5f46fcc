package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// ByKey returns a change of any project, or nil.
func (s *Store) ByKey(key string) (*change.Change, error) {
	// The journal comes first: what a writer takes out of it meanwhile is then in the record.
	journal, err := os.ReadFile(filepath.Join(s.Folder(key), journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the journal of %s: %w", key, err)
	}
	file := filepath.Join(s.Folder(key), recordFile)
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the record of %s: %w", key, err)
	}
	missing, edited := err != nil, !document.ChecksumHolds(data)
	if edited {
		if own, err := os.ReadFile(filepath.Join(s.Folder(key), ownCopy)); err == nil && document.ChecksumHolds(own) {
			data = own
		} else if missing {
			return nil, nil
		}
	}
	c, journalEdited, err := restore(data, journal)
	switch newer, isNewer := errors.AsType[newerVersionError](err); {
	case isNewer:
		return nil, finding.New("record_version", newer.Error(), "install a newer Sluice").At(file, 0)
	case err != nil:
		return nil, finding.New("bad_record", "this record is damaged: "+err.Error(),
			"delete its folder; the work on its branch is taken up again by the next run").At(file, 0)
	case missing && c.State == change.Draft:
		return nil, nil // its first write is under way, or was cut off
	case edited || journalEdited:
		const what = "its record was edited by something other than Sluice; the edit was ignored"
		return c, c.Apply(change.Distrusted{What: what}, time.Now())
	}
	return c, nil
}

// restore makes a change of its record and its journal.
func restore(record, journal []byte) (c *change.Change, journalEdited bool, err error) {
	c, err = decode(record)
	if err != nil {
		return nil, false, err
	}
	if !document.ChecksumHolds(record) {
		return nil, false, errors.New("it is not as Sluice wrote it")
	}
	if err := complete(c); err != nil {
		return nil, false, err
	}
	c, journalEdited = replay(c, journal)
	return c, journalEdited, complete(c)
}

// complete works out what an older version did not store, and checks the change.
func complete(c *change.Change) error {
	if c.Version < changeVersion {
		return c.Apply(change.Migrated{}, time.Now())
	}
	return c.Check()
}

type newerVersionError struct{ version int }

func (e newerVersionError) Error() string {
	return fmt.Sprintf("this record is version %d, and this Sluice reads version %d", e.version, changeVersion)
}

// decode reads a record or an entry of a journal, in any version that was ever written.
func decode(data []byte) (*change.Change, error) {
	var stored change.Stored
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	if stored.Version > changeVersion {
		return nil, newerVersionError{stored.Version}
	}
	if stored.Version == 1 {
		var err error
		if data, err = fromVersion1(data); err != nil {
			return nil, fmt.Errorf("read version 1: %w", err)
		}
	}
	var c change.Change
	return &c, json.Unmarshal(data, &c)
}
