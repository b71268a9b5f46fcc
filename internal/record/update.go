package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"sluice/internal/document"
	"sluice/internal/finding"
)

// ErrNoTransition is for a transition to return when it finds nothing to do.
var ErrNoTransition = errors.New("no transition")

// Update changes a record. It locks the change, applies the transition to its
// current content, checks the result, writes it atomically and then moves the branch to match.
// A change that does not exist yet comes with only its id, for the transition to Begin.
func (s *Store) Update(id string, transition func(*Change) error) (*Change, error) {
	lock, err := s.lockChange(id)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	return s.update(id, transition)
}

func (s *Store) lockChange(id string) (*flock.Flock, error) {
	lock, err := s.lockIn(s.ChangeDir(id), "lock")
	if err == nil {
		err = lock.Lock()
	}
	return lock, err
}

func (s *Store) update(id string, transition func(*Change) error) (*Change, error) {
	c, err := s.current(id)
	if err != nil {
		return nil, err
	}
	return c, s.transit(c, func(c *Change) error { return cmp.Or(transition(c), c.indexTasks()) }, func(before *Change) error { return s.write(c, before) })
}

func (s *Store) transit(c *Change, transition, save func(*Change) error) error {
	before, heads := *c, c.taskHeads()
	if err := transition(c); errors.Is(err, ErrNoTransition) {
		return nil
	} else if err != nil {
		return err
	}
	c.settle()
	if err := c.validate(); err != nil {
		return fmt.Errorf("record %s: %w", c.ID, err)
	}
	c.Version, c.Updated, c.Revision = changeVersion, Now(), before.Revision+1
	if c.Tip != before.Tip {
		c.PreviousTip = before.Tip
	}
	if err := save(&before); err != nil {
		return fmt.Errorf("record %s: %w", c.ID, err)
	}
	if err := s.keepTaskHeads(heads, c.taskHeads()); err != nil || c.Tip == before.Tip || c.Tip == "" {
		return err
	}
	return s.publish(c)
}

func (s *Store) current(id string) (*Change, error) {
	namespace := s.namespaceFor(id)
	c, err := s.ByKey(keyOf(id, namespace))
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return &Change{ID: id, Project: s.project, Namespace: namespace}, nil
	case c.Project != s.project:
		message := fmt.Sprintf("the project in %q has just started a change %s too", "./"+c.Project, id)
		return nil, finding.New("id_in_use", message, "run this again")
	}
	return c, nil
}

func (s *Store) write(c, before *Change) error {
	data, err := document.JSON(c)
	if err != nil {
		return err
	}
	sealed := document.Seal(data)
	if err := overwrite(filepath.Join(s.ChangeDir(c.ID), ownCopy), sealed); err != nil {
		return err
	}
	if err := document.WriteAtomic(filepath.Join(s.ChangeDir(c.ID), recordFile), sealed, true); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(s.ChangeDir(c.ID), journalFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if c.Plan != nil {
		if err := document.WriteAtomic(filepath.Join(s.ChangeDir(c.ID), "progress.md"), []byte(c.Ledger()), false); err != nil {
			return err
		}
	}
	if c.State == before.State && c.Active() && len(c.Tasks) == 1 {
		return nil
	}
	if c.Shown() != before.Shown() {
		if err := s.Log(Event{Change: c.ID, Role: "machine", Agent: "state", Result: string(c.Shown()), Note: c.Reason}); err != nil {
			return err
		}
	}
	return document.WriteAtomic(filepath.Join(s.ChangeDir(c.ID), "inbox.md"), []byte(c.InboxText()), false)
}

// overwrite spares making a new file. The own copy counts only if its seal holds.
func overwrite(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

func (c *Change) validate() error {
	switch {
	case !slices.Contains([]State{Draft, Building, Waiting, Parked, Ready, Landed, Rejected}, c.State):
		return fmt.Errorf("%q is not a state", c.State)
	case c.State == Ready && (c.Gate == nil || !c.Gate.OK || c.Gate.Commit != c.Head || len(c.ToApprove()) > 0):
		return errors.New("it is ready without a proof")
	case (c.State == Waiting || c.State == Parked) && len(c.Holds()) == 0:
		return errors.New("it waits for nothing")
	}
	return nil
}

// indexTasks notes each task's place, and checks their order.
func (c *Change) indexTasks() error {
	if len(c.Tasks) == 0 || slices.Contains(c.Tasks, nil) || c.Closing().ID != c.ID || c.Calls == nil {
		return errors.New("it has no closing task")
	}
	c.places = make(map[string]int, len(c.Tasks))
	listed := func(id string) bool { _, found := c.places[id]; return found }
	for i, t := range c.Tasks {
		if slices.ContainsFunc(t.After, func(id string) bool { return !listed(id) }) || listed(t.ID) {
			return fmt.Errorf("task %s is listed twice, or before a task that it comes after", t.ID)
		}
		c.places[t.ID] = i
	}
	return nil
}
