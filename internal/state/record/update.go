package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
)

// Tx is a change that is locked for an update.
type Tx struct {
	*change.Change
	applied bool
}

// Apply takes in events that have just happened.
func (tx *Tx) Apply(events ...change.Event) error {
	for _, event := range events {
		if err := tx.Change.Apply(event, time.Now()); err != nil {
			return err
		}
		tx.applied = true
		logTransition(tx.Change, event)
	}
	return nil
}

func logTransition(c *change.Change, event change.Event) {
	attrs := []slog.Attr{slog.String("change", c.Key()), slog.String("event", reflect.TypeOf(event).Name())}
	t := c.Closing()
	if ended, ok := event.(change.StepEnded); ok {
		t = cmp.Or(c.Task(ended.Step.Task), t)
		attrs = append(attrs, slog.String("step", string(ended.Step.Action)))
	}
	attrs = append(attrs, slog.String("task", t.ID), slog.String("phase", string(t.Phase)),
		slog.String("state", string(c.State)), slog.String("reason", c.Reason))
	slog.LogAttrs(context.Background(), slog.LevelDebug, "transition", attrs...)
}

// Apply records events of a change.
func (s *Store) Apply(id string, events ...change.Event) (*change.Change, error) {
	return s.Update(id, func(tx *Tx) error { return tx.Apply(events...) })
}

// Update is Apply for events that depend on the change as it is. It locks the change, lets decide apply events to it,
// writes it atomically and then moves the branch to match. With an error or no event, nothing is written.
// A change that does not exist yet comes with only its name.
func (s *Store) Update(id string, decide func(*Tx) error) (*change.Change, error) {
	lock, err := s.lockChange(id)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	return s.updateWhole(id, decide)
}

func (s *Store) lockChange(id string) (*flock.Flock, error) {
	lock, err := s.lockIn(s.ChangeDir(id), "lock")
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("lock the record of %s: %w", id, err)
	}
	return lock, nil
}

func (s *Store) updateWhole(id string, decide func(*Tx) error) (*change.Change, error) {
	c, err := s.current(id)
	if err != nil {
		return nil, err
	}
	before := *c
	return c, s.transact(c, decide, func() error { return s.write(c, &before) })
}

// transact has decide edit a change, saves it, and makes the refs agree with it.
func (s *Store) transact(c *change.Change, decide func(*Tx) error, save func() error) error {
	tx, tip, heads := &Tx{Change: c}, c.Tip, taskHeads(c)
	if err := decide(tx); err != nil || !tx.applied {
		return err
	}
	c.Version = changeVersion
	c.Updated = Now()
	c.Revision++
	if c.Tip != tip {
		c.PreviousTip = tip
	}
	if err := save(); err != nil {
		return fmt.Errorf("record %s: %w", c.ID, err)
	}
	if err := s.keepTaskHeads(heads, taskHeads(c)); err != nil {
		return err
	}
	if c.Tip == tip || c.Tip == "" {
		return nil
	}
	return s.moveBranch(c)
}

func (s *Store) current(id string) (*change.Change, error) {
	name := change.Name{ID: id, Project: s.project, Namespace: s.namespaceFor(id)}
	c, err := s.ByKey(name.Key())
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return &change.Change{Name: name}, nil
	case c.Project != s.project:
		message := fmt.Sprintf("the project in %q has just started a change %s too", "./"+c.Project, id)
		return nil, finding.New("id_in_use", message, "run this again")
	}
	return c, nil
}

// write stores a change whole, and brings the files that people read up to date.
func (s *Store) write(c, before *change.Change) error {
	data, err := document.JSON(c)
	if err != nil {
		return err
	}
	dir, sealed := s.ChangeDir(c.ID), document.WithChecksum(data)
	if err := overwrite(filepath.Join(dir, ownCopy), sealed); err != nil {
		return err
	}
	if err := document.WriteAtomic(filepath.Join(dir, recordFile), sealed, true); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, journalFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if c.Plan != nil {
		if err := s.writeBeside(c, "progress.md", inbox.Ledger(c)); err != nil {
			return err
		}
	}
	if c.State == before.State && c.Active() && len(c.Graph()) == 0 {
		return nil // its inbox has nothing for a person until it stops
	}
	if c.Shown() != before.Shown() {
		line := LogLine{Change: c.ID, Role: "machine", Agent: "state", Result: string(c.Shown()), Note: c.Reason}
		if err := s.Log(line); err != nil {
			return err
		}
	}
	return s.writeBeside(c, "inbox.md", inbox.Text(c))
}

// overwrite writes a file in place. The own copy need not be atomic, as it counts only if its checksum holds.
func overwrite(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

func (s *Store) writeBeside(c *change.Change, name, text string) error {
	return document.WriteAtomic(filepath.Join(s.ChangeDir(c.ID), name), []byte(text), false)
}

// Now returns the time as records keep it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }
