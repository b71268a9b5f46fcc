package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Claim is somebody's hold on a task and its paths. Age alone never ends one.
type Claim struct {
	Task  string   `json:"task"`
	Title string   `json:"title"`
	Agent string   `json:"agent"`
	Owner string   `json:"owner"`
	Scope []string `json:"scope"`
	// Prose says that part of the scope is in words, and cannot be checked.
	Prose   bool   `json:"notCheckable"`
	Updated string `json:"updated"`
	// Where names the worktree, the branch or the change of Sluice that holds it; "" is this board.
	Where string `json:"where"`
}

// Claim returns the task's claim, and whether it is under way at all.
func (t *Task) Claim() (Claim, bool) {
	scope := t.Scope()
	return Claim{
			t.Name(), t.Title, t.Get(Agent), t.Get(Owner), append([]string{}, scope.Globs...), scope.Prose,
			t.Get(Updated), "",
		},
		t.Claims() || !t.Done && t.Section.Active() && t.Get(Agent) != ""
}

// Claims returns the claims of the tasks that are under way.
func (b *Board) Claims() []Claim {
	var claims []Claim
	for _, t := range b.Tasks {
		if claim, holds := t.Claim(); holds {
			claims = append(claims, claim)
		}
	}
	return claims
}

// Same reports whether two boards' claims are one, wherever they stand and whenever they were updated.
func (c Claim) Same(other Claim) bool {
	return c.Task == other.Task && c.Agent == other.Agent && slices.Equal(c.Scope, other.Scope)
}

// ReclaimNote starts the note that a task was taken over from an agent.
func ReclaimNote(agent string) string { return "Reclaimed from " + agent + " on " }

// EndedBy reports whether another line of work has ended the task's claim, between the board that both
// started from and its own. It has if the claim is a mere copy of one that it changed, or if it has
// completed, cancelled or reclaimed the task.
func (t *Task) EndedBy(fork, now *Board) bool {
	claim, _ := t.Claim()
	was, is := fork.Task(t.ID), now.Task(t.ID)
	switch {
	case same(was, is) || slices.ContainsFunc(now.Claims(), claim.Same):
		return false
	case is == nil || is.Done || same(was, t):
		return true
	}
	taken := ReclaimNote(claim.Agent)
	return strings.Count(is.Get(Note), taken) > strings.Count(t.Get(Note), taken) &&
		!strings.Contains(t.Get(Note), ReclaimNote(is.Get(Agent)))
}

func (c Claim) String() string {
	scope := cmp.Or(finding.Some(c.Scope, 5), "no path")
	if c.Prose {
		scope += ", and a scope in words that cannot be checked"
	}
	who := strings.TrimSpace(cmp.Or(c.Agent, c.Owner, "somebody") + " " + c.Where)
	return finding.Line(fmt.Sprintf("%s (%s; %s) holds %s", c.Task, finding.Line(c.Title, 60), who, scope), 400)
}

// Divergence is how another checkout or branch differs from this one, for a piece of work.
type Divergence int

// Classes of divergence, from the least to the most serious.
const (
	NoDivergence Divergence = iota
	CoordinationOnly
	DurableTruth
	LiveConflict
)

func (d Divergence) String() string {
	return [...]string{
		"no material divergence", "coordination-only divergence", "durable-truth divergence", "live conflicting work",
	}[d]
}

// MarshalText writes the class by its name.
func (d Divergence) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Place is another checkout, a branch, or the changes of Sluice, with what is new there.
type Place struct {
	Name   string
	Claims []Claim
	// Dirty holds its uncommitted files.
	Dirty []string
	// Live says that it has recent commits of its own, or is running.
	Live bool
	// Ending says how a claim there ends, beside its task being completed.
	Ending string
	// BoardDiffers says that its todo.md has something that this one never had, and Durable holds such specifications
	// and decisions.
	BoardDiffers bool
	Durable      []Entry
}

// Verdict is what stands in the way of a claim.
type Verdict struct {
	Divergence Divergence
	// Against names the tasks and places that stand in the way. Findings says why, with an error for each.
	Against  []string
	Findings finding.List
}

// Weigh holds a wanted claim against what stands in all places.
func Weigh(wanted *Task, places []Place) Verdict {
	var v Verdict
	claim, _ := wanted.Claim()
	mine := work{claim.Scope, idsIn(wanted.Text())}
	note := func(class Divergence, against string, f finding.Finding) {
		if class > NoDivergence {
			f.Message = class.String() + ": " + f.Message
		}
		v.Divergence = max(v.Divergence, class)
		v.Findings = append(v.Findings, f)
		if f.Severity == finding.Error {
			v.Against = append(v.Against, against)
		}
	}
	for _, place := range places {
		dirty := Overlapping(place.Dirty, claim.Scope)
		class := NoDivergence
		switch {
		case place.Live || len(dirty) > 0:
			class = LiveConflict
		case place.BoardDiffers:
			class = CoordinationOnly
		}
		for _, other := range place.Claims {
			switch shared := Overlapping(claim.Scope, other.Scope); {
			case other.Task == claim.Task:
				note(class, other.Task, finding.New("task_claimed", other.String(),
					cmp.Or(place.Ending, "take this one over with `sluice board claim --reclaim`")))
			case len(shared) > 0:
				note(class, other.Task, finding.New("scope_claimed",
					fmt.Sprintf("%s overlaps a claim: %s", shared[0], other),
					strings.TrimSuffix(shareFix+"; "+place.Ending, "; ")))
			case other.Prose:
				note(NoDivergence, "", finding.Warn("scope_not_checkable", other.String(), "read its scope yourself"))
			}
		}
		if len(dirty) > 0 {
			note(LiveConflict, "the work "+place.Name, finding.New("scope_dirty",
				fmt.Sprintf("%s is being edited %s", finding.Some(dirty, 3), place.Name), shareFix))
		}
		if bearing := slices.IndexFunc(place.Durable, mine.concerns); bearing >= 0 {
			e := place.Durable[bearing]
			note(DurableTruth, cmp.Or(e.ID, e.File)+" "+place.Name, finding.New("truth_diverges",
				fmt.Sprintf("%s:%d %s bears on this scope, and differs here: %s", e.File, e.Line, place.Name, e.Title),
				"merge that first, or go on with `sluice board claim --despite WHY`"))
		}
		if place.BoardDiffers {
			v.Divergence = max(v.Divergence, CoordinationOnly)
		}
	}
	return v
}

const shareFix = "narrow the scope, wait for that work, or share it on purpose with `sluice board claim --despite HOW`"

// Unknown returns the entries of other notes that these do not have in that wording.
func (n Notes) Unknown(other Notes) []Entry {
	known := map[string]bool{}
	for _, e := range slices.Concat(n.Specs, n.Decisions) {
		known[e.Text] = true
	}
	return slices.DeleteFunc(slices.Concat(other.Specs, other.Decisions), func(e Entry) bool { return known[e.Text] })
}
