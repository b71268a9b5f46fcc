package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/model/change"
)

// A plan's record grows with the plan, and so does the number of its steps. So a step of one task only
// appends what it changed to a journal, and the record is written whole at other times.
const journalFile = "journal"

// partOf returns a change with only some tasks, and without what is fixed or only grows.
func partOf(c *change.Change, tasks []string) *change.Change {
	part := *c
	part.Objective, part.Recipe = change.Objective{}, change.Recipe{}
	part.Verdicts, part.Remarks, part.Notes = nil, nil, nil
	part.Calls = map[string]int{}
	part.Tasks = nil
	for _, id := range tasks {
		part.Tasks = append(part.Tasks, c.Task(id))
	}
	return &part
}

// withPart returns the change that a part makes of another, which stays as it is.
func withPart(c, part *change.Change) *change.Change {
	next := *part
	next.Objective, next.Recipe = c.Objective, c.Recipe
	next.Tasks = slices.Clone(c.Tasks)
	for i, t := range next.Tasks {
		next.Tasks[i] = cmp.Or(part.Task(t.ID), t)
	}
	next.Calls = maps.Clone(c.Calls)
	maps.Copy(next.Calls, part.Calls)
	next.Verdicts = append(slices.Clip(c.Verdicts), part.Verdicts...)
	next.Remarks = append(slices.Clip(c.Remarks), part.Remarks...)
	next.Notes = append(slices.Clip(c.Notes), part.Notes...)
	return &next
}

// partBetween returns the part that makes a change of what it was before.
func partBetween(before, after *change.Change, tasks []string) *change.Change {
	part := partOf(after, tasks)
	part.Verdicts = after.Verdicts[len(before.Verdicts):]
	part.Remarks = after.Remarks[len(before.Remarks):]
	part.Notes = after.Notes[len(before.Notes):]
	for key, count := range after.Calls {
		if before.Calls[key] != count {
			part.Calls[key] = count
		}
	}
	return part
}

// replay applies the entries that are newer than the change. One that a crash cut off is left out.
func replay(c *change.Change, journal []byte) (_ *change.Change, edited bool) {
	for entry := range bytes.SplitAfterSeq(journal, []byte(document.ChecksumEnd)) {
		if !bytes.HasSuffix(entry, []byte(document.ChecksumEnd)) {
			continue
		}
		part, err := decode(entry)
		if err != nil || !document.ChecksumHolds(entry) || part.Revision > c.Revision+1 {
			return c, true
		}
		if part.Revision > c.Revision {
			c = withPart(c, part)
		}
	}
	return c, false
}

// UpdateTasks is Update for a StepEnded, with the tasks that it touches. The result must not be edited.
func (s *Store) UpdateTasks(id string, tasks []string, decide func(*Tx) error) (*change.Change, error) {
	if len(tasks) == 0 {
		return s.Update(id, decide)
	}
	f := s.follow(id)
	defer f.Unlock()
	lock, err := s.lockChange(id)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := s.refresh(id, f); err != nil {
		return nil, err
	}
	before := f.change
	if before == nil || slices.ContainsFunc(tasks, func(id string) bool { return before.Task(id) == nil }) {
		return s.updateWhole(id, decide)
	}
	tasks = append(slices.Clip(tasks), id)
	own, err := deepCopy(partOf(before, tasks))
	if err != nil {
		return nil, fmt.Errorf("copy the record of %s: %w", id, err)
	}
	c := withPart(before, own)
	return c, s.transact(c, decide, func() error { return s.saveTasks(f, c, tasks) })
}

// saveTasks stores what has become of a followed change.
func (s *Store) saveTasks(f *followed, c *change.Change, tasks []string) error {
	before := f.change
	// What a person is to see goes into the files that they read at once.
	waits := c.State != before.State || !c.Active() || c.Task(tasks[0]).Hold != nil
	var err error
	if waits || !f.appendable || before.Version != changeVersion {
		err = s.write(c, before)
	} else {
		err = s.appendEntry(partBetween(before, c, tasks))
	}
	if err != nil {
		f.change = nil
		return err
	}
	f.change, f.stamp, f.appendable = c, s.stampOf(c.ID), true
	return nil
}

func deepCopy(c *change.Change) (*change.Change, error) {
	data, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	var copied change.Change
	return &copied, json.Unmarshal(data, &copied)
}

func (s *Store) appendEntry(part *change.Change) error {
	data, err := json.Marshal(part)
	if err != nil {
		return err
	}
	journal := filepath.Join(s.ChangeDir(part.ID), journalFile)
	file, err := os.OpenFile(journal, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(document.WithChecksum(data))
	return errors.Join(err, file.Sync(), file.Close())
}

// Flush writes a change whole if it has a journal, which brings the files that people read up to date.
func (s *Store) Flush(id string) error {
	f := s.follow(id)
	defer f.Unlock()
	if s.stampOf(id).journal == 0 {
		return nil
	}
	lock, err := s.lockChange(id)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := s.refresh(id, f); err != nil || f.change == nil {
		return err
	}
	// The journal may be of an older version, and is written as this one.
	c := *f.change
	c.Version = changeVersion
	if err := s.write(&c, &c); err != nil {
		return fmt.Errorf("record %s: %w", id, err)
	}
	f.change, f.stamp, f.appendable = &c, s.stampOf(id), true
	return nil
}
