package change

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Event is something that happened to a change. admission.go has those of a run's start, step.go those of its steps,
// person.go a person's decisions and ending.go what becomes of finished work.
type Event interface {
	// applyTo edits the change, or returns an error before it has edited anything.
	applyTo(c *Change) error
}

// Apply takes in an event that happened at a time. It is the only way in which a change changes.
func (c *Change) Apply(event Event, at time.Time) error {
	if _, begins := event.(Begun); !begins && !c.Exists() {
		return fmt.Errorf("there is no change %s", c.ID)
	}
	c.now = at
	if err := event.applyTo(c); err != nil {
		return err
	}
	if c.Open() {
		if len(c.ToApprove()) > 0 {
			c.reopen()
		}
		for _, t := range c.Tasks {
			c.advance(t)
		}
	}
	c.updateState()
	if err := c.Check(); err != nil {
		return fmt.Errorf("apply %T to %s: %w", event, c.ID, err)
	}
	return nil
}

// Check returns what is impossible about a change, or nil.
func (c *Change) Check() error {
	if err := c.checkTasks(); err != nil {
		return err
	}
	switch {
	case !slices.Contains([]State{Draft, Building, Waiting, Parked, Ready, Landed, Rejected}, c.State):
		return fmt.Errorf("%q is not a state", c.State)
	case c.State == Ready && (!c.Closing().Passed() || c.Gate().Commit != c.Head() || len(c.ToApprove()) > 0):
		return errors.New("it is ready without a proof")
	case (c.State == Waiting || c.State == Parked) && len(c.Holds()) == 0:
		return errors.New("it waits for nothing")
	}
	return nil
}

func (c *Change) checkTasks() error {
	if len(c.Tasks) == 0 || slices.Contains(c.Tasks, nil) || c.Closing().ID != c.ID || c.Calls == nil {
		return errors.New("it has no closing task")
	}
	listed := make(map[string]bool, len(c.Tasks))
	for _, t := range c.Tasks {
		if listed[t.ID] || slices.ContainsFunc(t.After, func(id string) bool { return !listed[id] }) {
			return fmt.Errorf("task %s is listed twice, or before a task that it comes after", t.ID)
		}
		if !slices.Contains(phases, t.Phase) {
			return fmt.Errorf("task %s is in %q, which is not a phase", t.ID, t.Phase)
		}
		listed[t.ID] = true
	}
	return nil
}
