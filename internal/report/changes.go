package report

import (
	"slices"
	"strings"

	"sluice/internal/record"
)

// change is what the log has said so far about a change or a version. A requirement that is built
// again after it landed starts a new round under the same id.
type change struct {
	id     string
	number uint32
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
	change, end uint32
	seconds     float32
}

// changes follows each change through the log. It sees the lines before since too, so that a
// change that ends within the period has its true start.
type changes struct {
	*table[string, change]
	since  float64
	asked  []string
	latest *change

	spans                []span
	firstAttempt         FirstAttempt
	toLanding, toRelease []float64
	releases             Releases
}

func newChanges(request Request) *changes {
	return &changes{table: newTable(func(c *change) string { return c.id }), since: float64(request.Since.Unix()), asked: request.Changes}
}

func (cs *changes) named(id []byte) *change {
	if len(id) == 0 {
		id = []byte(None)
	}
	if cs.latest != nil && cs.latest.id == string(id) {
		return cs.latest
	}
	if cs.latest = cs.find(string(id)); cs.latest == nil {
		name := string(id)
		wanted := len(cs.asked) == 0 || slices.ContainsFunc(cs.asked, func(asked string) bool { return means(asked, name) })
		cs.latest = cs.add(change{id: name, number: cs.len, wanted: wanted})
	}
	return cs.latest
}

// means reports whether what a person typed names a change.
func means(typed, key string) bool {
	return strings.EqualFold(typed, key) || strings.EqualFold(record.IDOfBranch(typed), record.IDOfKey(key))
}

// unseen returns the changes that were asked for and are in no log.
func (cs *changes) unseen() []string {
	left := slices.Clone(cs.asked)
	for c := range cs.all() {
		left = slices.DeleteFunc(left, func(asked string) bool { return means(asked, c.id) })
	}
	return left
}

// stateIn returns the state that a line announces, if any. Some are gdd's names.
func stateIn(e *entry) record.State {
	if !e.byMachine() && !e.fromGDD() {
		return ""
	}
	switch string(e.result) {
	case "draft", "building":
		return record.Building
	case "waiting":
		return record.Waiting
	case "parked":
		return record.Parked
	case "ready":
		return record.Ready
	case "landed", "merged":
		return record.Landed
	case "rejected":
		return record.Rejected
	}
	return ""
}

func (cs *changes) follow(c *change, e *entry) {
	counts := e.at >= cs.since
	if e.inRelease() {
		cs.releases.follow(c, e, counts)
	}
	if result := string(e.result); result == "released" || result == "in-production" {
		if c.landed && !c.served && counts {
			cs.toRelease = append(cs.toRelease, max(e.at-c.begun, 0))
		}
		c.served = true
		return
	}
	if e.inRelease() || e.imported() || c.id == None || string(e.result) == "rolled-back" {
		return
	}
	state := stateIn(e)
	if c.ended && (state == record.Building || e.isCall() && string(e.role) == "builder" && e.fromGDD()) {
		*c = change{id: c.id, number: c.number, wanted: true, inPeriod: c.inPeriod, elapsed: c.elapsed + cs.within(c.begun, c.last), held: c.held}
	}
	// The gate of a landing is logged just after the state. Nothing else adds to a round that has ended.
	if c.ended && string(e.phase) != record.PhaseIntegrate {
		return
	}
	cs.clock(c, e)
	if c.ended {
		return
	}
	if state != "" {
		cs.enter(c, state, e.at)
	}
	passed := state == record.Ready || state == record.Landed
	setBack := state == record.Parked || e.refused() && !e.byPerson() || e.retry > 0 && string(e.role) == "builder"
	if !c.judged && (passed || setBack) {
		if c.judged = true; counts {
			cs.firstAttempt.count(passed)
		}
	}
}

// clock stretches the round over a line, which is written when its work ends.
func (cs *changes) clock(c *change, e *entry) {
	start := e.at - e.seconds
	if c.last == 0 || start < c.begun {
		c.begun = start
	}
	c.last, c.inPeriod = max(c.last, e.at), c.inPeriod || e.at >= cs.since
	if seconds := cs.within(start, e.at); seconds > 0 && !e.byPerson() {
		cs.spans = append(cs.spans, span{c.number, uint32(e.at), float32(seconds)})
	}
}

func (cs *changes) enter(c *change, state record.State, at float64) {
	if c.heldSince > 0 {
		c.held, c.heldSince = c.held+cs.within(c.heldSince, at), 0
	}
	switch state {
	case record.Waiting, record.Parked, record.Ready:
		c.heldSince = at
	case record.Landed:
		if c.ended, c.landed = true, true; at >= cs.since {
			cs.toLanding = append(cs.toLanding, at-c.begun)
		}
	case record.Rejected:
		c.ended = true
	}
}

// within returns how many seconds of an interval the request covers.
func (cs *changes) within(from, to float64) float64 { return max(to-max(from, cs.since), 0) }
