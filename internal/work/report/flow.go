package report

import (
	"cmp"
	"math"
	"slices"
)

// Flow is how the changes got on.
type Flow struct {
	Changes      int          `json:"changes"`
	Time         Time         `json:"time"`
	FirstAttempt FirstAttempt `json:"firstAttempt"`
	// LeadTime runs from a change's first line to its landing, and ReleaseTime to its release.
	LeadTime    Spread `json:"leadTime"`
	ReleaseTime Spread `json:"releaseTime"`
}

// Time splits the lives of all changes, in seconds.
type Time struct {
	// Working is when at least one agent or gate worked on a change, and Waiting the rest.
	Working float64 `json:"workingSeconds"`
	Waiting float64 `json:"waitingSeconds"`
	// ForPerson is the part of Waiting in which the change was waiting, parked or ready.
	ForPerson    float64 `json:"forPersonSeconds"`
	WorkingShare Figure  `json:"workingShare"`
	// Clock is Working with the changes that ran side by side counted once.
	Clock        float64 `json:"clockSeconds"`
	LongestWaits []Wait  `json:"longestWaits"`
}

// Wait is all of one change's waiting time.
type Wait struct {
	Change  string  `json:"change"`
	Seconds float64 `json:"seconds"`
}

// FirstAttempt counts the changes that were proved before anything sent them back, of all that came to either.
type FirstAttempt struct {
	Passed int    `json:"passed"`
	Of     int    `json:"of"`
	Rate   Figure `json:"rate"`
}

func (f *FirstAttempt) count(passed bool) {
	f.Of++
	if passed {
		f.Passed++
	}
	f.Rate = ratio(f.Passed, f.Of)
}

// Spread describes some lengths of time.
type Spread struct {
	Changes int    `json:"changes"`
	Median  Figure `json:"medianSeconds"`
	P90     Figure `json:"p90Seconds"`
}

func spreadOf(seconds []float64) Spread {
	n := len(seconds)
	if n == 0 {
		return Spread{}
	}
	slices.Sort(seconds)
	median := (seconds[(n-1)/2] + seconds[n/2]) / 2
	p90 := seconds[(9*n+9)/10-1]
	return Spread{n, Figure{toMillis(median), true}, Figure{toMillis(p90), true}}
}

func (cs *changes) conclude() (Flow, Releases) {
	flow := Flow{FirstAttempt: cs.firstAttempt, LeadTime: spreadOf(cs.toLanding), ReleaseTime: spreadOf(cs.toRelease)}
	t := Time{Clock: toMillis(cs.unite()), LongestWaits: []Wait{}}
	for _, c := range cs.all {
		if !c.inPeriod {
			continue
		}
		if c.heldSince > 0 {
			c.held += cs.within(c.heldSince, c.last)
		}
		waiting := max(c.elapsed+cs.within(c.begun, c.last)-c.working, 0)
		flow.Changes++
		t.Working += c.working
		t.Waiting += waiting
		t.ForPerson += min(c.held, waiting)
		t.rank(Wait{c.id, toMillis(waiting)})
	}
	t.Working = toMillis(t.Working)
	t.Waiting = toMillis(t.Waiting)
	t.ForPerson = toMillis(t.ForPerson)
	t.WorkingShare = ratio(t.Working, t.Working+t.Waiting)
	flow.Time = t
	cs.releases.FailureRate = ratio(cs.releases.Failures, cs.releases.Promotions)
	return flow, cs.releases
}

func (t *Time) rank(wait Wait) {
	const most = 5
	at := len(t.LongestWaits)
	for at > 0 && t.LongestWaits[at-1].Seconds < wait.Seconds {
		at--
	}
	if at < most && wait.Seconds >= 1 {
		t.LongestWaits = slices.Insert(t.LongestWaits[:min(len(t.LongestWaits), most-1)], at, wait)
	}
}

// unite gives each change the length of the union of its spans, and returns that of all spans.
// Going back from the latest end, a span adds only what lies before all the starts so far.
func (cs *changes) unite() (clock float64) {
	slices.SortFunc(cs.spans, func(a, b span) int { return cmp.Compare(a.end, b.end) })
	var covered float64
	for _, s := range slices.Backward(cs.spans) {
		s.change.working += s.before(&s.change.covered)
		clock += s.before(&covered)
	}
	return clock
}

// before returns how much of the span lies before a mark, and moves the mark to its start. 0 is no mark.
func (s span) before(mark *float64) float64 {
	limit := cmp.Or(*mark, math.Inf(1))
	*mark = min(limit, s.start)
	return max(min(s.end, limit)-s.start, 0)
}
