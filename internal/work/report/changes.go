package report

import (
	"cmp"
	"slices"
	"strings"

	"sluice/internal/model/change"
	"sluice/internal/state/record"
)

// history is what the log has said so far about a change or a version. A requirement that is built
// again after it landed starts a new round under the same id.
type history struct {
	id string
	// begun and last bound the round, and heldSince is when it began to wait for a person. All are Unix times.
	begun, last, heldSince float64
	// elapsed covers the finished rounds. It, held and working count only what the request covers.
	elapsed, held, working float64
	// covered is how far back the working time has been counted.
	covered                       float64
	wanted, inPeriod              bool
	judged, ended, landed, served bool
	promotion                     promotion
}

// span is a time in which an agent or a gate worked on a change.
type span struct {
	change     *history
	start, end float64
}

// changes follows each change through the log. It sees the lines before since too, so that a
// change that ends within the period has its true start.
type changes struct {
	all   []*history // in the order of the log
	byID  map[string]*history
	since float64
	asked []string

	spans                []span
	firstAttempt         FirstAttempt
	toLanding, toRelease []float64
	releases             Releases
}

func newChanges(request Request) *changes {
	return &changes{byID: map[string]*history{}, since: float64(request.Since.Unix()), asked: request.Changes}
}

// named returns the change with an id, which is added if it is new.
func (cs *changes) named(id string) *history {
	id = cmp.Or(id, None)
	if cs.byID[id] == nil {
		asked := slices.ContainsFunc(cs.asked, func(typed string) bool { return means(typed, id) })
		c := &history{id: id, wanted: asked || len(cs.asked) == 0}
		cs.byID[id] = c
		cs.all = append(cs.all, c)
	}
	return cs.byID[id]
}

// means reports whether what a person typed names a change.
func means(typed, key string) bool {
	return strings.EqualFold(typed, key) || strings.EqualFold(change.IDOfBranch(typed), change.IDOfKey(key))
}

// unseen returns the changes that were asked for and are in no log.
func (cs *changes) unseen() []string {
	left := slices.Clone(cs.asked)
	for _, c := range cs.all {
		left = slices.DeleteFunc(left, func(asked string) bool { return means(asked, c.id) })
	}
	return left
}

// stateIn returns the state that a line announces, if any. Some are gdd's names.
func stateIn(e *entry) change.State {
	if !e.byMachine() && !e.fromGDD() {
		return ""
	}
	switch e.Result {
	case "draft", "building":
		return change.Building
	case "waiting":
		return change.Waiting
	case "parked":
		return change.Parked
	case "ready":
		return change.Ready
	case "landed", "merged":
		return change.Landed
	case "rejected":
		return change.Rejected
	}
	return ""
}

func (cs *changes) follow(c *history, e *entry) {
	counts := e.at >= cs.since
	if e.inRelease() {
		cs.releases.follow(c, e, counts)
	}
	if e.Result == "released" || e.Result == "in-production" {
		if c.landed && !c.served && counts {
			cs.toRelease = append(cs.toRelease, max(e.at-c.begun, 0))
		}
		c.served = true
		return
	}
	if e.inRelease() || e.imported() || c.id == None || e.Result == "rolled-back" {
		return
	}
	state := stateIn(e)
	if c.ended && (state == change.Building || e.isCall() && e.Role == "builder" && e.fromGDD()) {
		elapsed := c.elapsed + cs.within(c.begun, c.last)
		*c = history{id: c.id, wanted: true, inPeriod: c.inPeriod, elapsed: elapsed, held: c.held}
	}
	// The gate of a landing is logged just after the state. Nothing else adds to a round that has ended.
	if c.ended && e.Phase != record.PhaseIntegrate {
		return
	}
	cs.clock(c, e)
	if c.ended {
		return
	}
	if state != "" {
		cs.enter(c, state, e.at)
	}
	passed := state == change.Ready || state == change.Landed
	setBack := state == change.Parked || e.refused() && !e.byPerson() || e.Retry > 0 && e.Role == "builder"
	if !c.judged && (passed || setBack) {
		c.judged = true
		if counts {
			cs.firstAttempt.count(passed)
		}
	}
}

// clock stretches the round over a line, which is written when its work ends.
func (cs *changes) clock(c *history, e *entry) {
	start := e.at - e.Seconds
	if c.last == 0 || start < c.begun {
		c.begun = start
	}
	c.last = max(c.last, e.at)
	c.inPeriod = c.inPeriod || e.at >= cs.since
	seconds := cs.within(start, e.at)
	if seconds > 0 && !e.byPerson() {
		cs.spans = append(cs.spans, span{c, e.at - seconds, e.at})
	}
}

func (cs *changes) enter(c *history, state change.State, at float64) {
	if c.heldSince > 0 {
		c.held += cs.within(c.heldSince, at)
		c.heldSince = 0
	}
	switch state {
	case change.Waiting, change.Parked, change.Ready:
		c.heldSince = at
	case change.Landed:
		c.ended, c.landed = true, true
		if at >= cs.since {
			cs.toLanding = append(cs.toLanding, at-c.begun)
		}
	case change.Rejected:
		c.ended = true
	}
}

// within returns how many seconds of an interval the request covers.
func (cs *changes) within(from, to float64) float64 { return max(to-max(from, cs.since), 0) }
