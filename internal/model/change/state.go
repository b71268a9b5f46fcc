package change

import (
	"slices"

	"sluice/internal/base/finding"
)

// State is where a change as a whole stands. While it is open, that follows from its tasks.
type State string

// States.
const (
	Draft    State = "draft" // it has no base yet
	Building State = "building"
	Waiting  State = "waiting" // needs a person
	Parked   State = "parked"  // a limit was reached
	Ready    State = "ready"
	Landed   State = "landed"
	Rejected State = "rejected"
	// These two are what Shown makes of a landed change.
	Released   State = "released"
	RolledBack State = "rolled-back"
)

// Open reports whether a change in this state has neither landed nor been rejected.
func (s State) Open() bool {
	return !slices.Contains([]State{Landed, Rejected, Released, RolledBack}, s)
}

// Open reports whether the change has neither landed nor been rejected.
func (c *Change) Open() bool { return c.State.Open() }

// Exists reports whether the change has begun. A store hands out one that has not, for an id that is new.
func (c *Change) Exists() bool { return c.State != "" }

// Active reports whether the change can go on without a person.
func (c *Change) Active() bool { return c.State == Draft || c.State == Building }

// Shown returns its state, with what a release has made of it. To the pipeline it is still landed.
func (c *Change) Shown() State {
	switch {
	case c.RolledBack:
		return RolledBack
	case c.Release != "":
		return Released
	}
	return c.State
}

// Proved reports whether machines and reviewers have passed the head, so that dependents may build on it. A
// person's approval may still be due.
func (c *Change) Proved() bool {
	if c.State != Waiting || !c.Closing().Passed() {
		return c.State == Ready
	}
	return !slices.ContainsFunc(c.Holds(), func(h Hold) bool { return h.Kind != NeedsApproval && h.Kind != ForPerson })
}

// updateState makes the state of an open change agree with its steps and holds.
func (c *Change) updateState() {
	switch {
	case !c.Open():
	case c.Suspect == "" && c.Closing().Phase == Done:
		c.enter(Ready, "")
	case len(c.Next()) > 0:
		if !c.Active() {
			c.enter(Building, "")
		}
	default:
		if holds := c.Holds(); len(holds) > 0 {
			c.enter(holds[0].Kind.State(), holds[0].Reason)
		}
	}
}

func (c *Change) enter(state State, reason string) {
	c.State = state
	c.explain(reason)
}

func (c *Change) explain(reason string) {
	c.Reason = finding.Line(reason, 200)
	c.Interrupted = false
}
