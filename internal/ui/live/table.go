package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

func (v *View) animate() {
	defer close(v.stopped)
	frames := time.NewTicker(200 * time.Millisecond)
	defer frames.Stop()
	for {
		select {
		case <-v.stop:
			return
		case <-frames.C:
		}
		v.draw()
	}
}

func (v *View) draw() {
	v.mu.Lock()
	defer v.mu.Unlock()
	lines := v.table(v.size())
	// Wrapping is off while it draws, since a wrapped line would throw the count of lines out.
	fmt.Fprint(v.out, v.erase()+"\x1b[?7l"+finding.Plain(strings.Join(lines, "\n"))+"\x1b[?7h\n")
	v.drawn = len(lines)
}

// erase returns what removes the table from the screen.
func (v *View) erase() string {
	lines := v.drawn
	if v.drawn = 0; lines == 0 {
		return ""
	}
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", lines)
}

func (r *row) working() bool { return r.State == change.Building && !r.since.IsZero() }

// urgency orders the rows of a table that does not fit.
func (r *row) urgency() int {
	if r.working() {
		return 0
	}
	mostUrgentFirst := []change.State{
		change.Waiting, change.Parked, change.Building, change.Draft, change.Ready, change.Landed, change.Rejected,
	}
	return 1 + slices.Index(mostUrgentFirst, r.State)
}

func (v *View) table(width, height int) []string {
	const frame = 4 // the header, the totals, the count of hidden rows and the cursor's line
	rows := v.rows
	room := max(height-frame, 1)
	if len(rows) > room {
		byUrgency := func(a, b *row) int { return a.urgency() - b.urgency() }
		rows = slices.SortedStableFunc(slices.Values(rows), byUrgency)[:room]
	}
	idWidth := len("CHANGE")
	for _, r := range rows {
		idWidth = max(idWidth, len(r.ID))
	}
	line := func(id, step, attempt, took, cost, title string) string {
		start := fmt.Sprintf("%-*s  %-8s  %7s  %6s  %-8s  ", idWidth, id, step, attempt, took, cost)
		return start + finding.Line(title, max(width-len(start)-1, 1))
	}
	var lines []string
	if len(rows) > 0 {
		lines = append(lines, line("CHANGE", "STEP", "ATTEMPT", "TIME", "COST", "TITLE"))
	}
	for _, r := range rows {
		step := cmp.Or(string(r.Action), string(r.State))
		attempt := ""
		took := ""
		cost := ""
		if r.Queued || r.State == change.Draft && r.Reason == "" {
			step = "queued"
		}
		if r.Task != "" && r.State == change.Ready {
			step = "done"
		}
		if r.Attempt > 0 {
			attempt = fmt.Sprint(r.Attempt)
		}
		if r.working() {
			r.took = time.Since(r.since)
		}
		if !r.since.IsZero() {
			took = clock(r.took)
		}
		if r.Usage.Calls > 0 {
			cost = r.Usage.Cost()
		}
		lines = append(lines, line(r.ID, step, attempt, took, cost, r.Title))
	}
	hidden := len(v.rows) - len(rows)
	if hidden > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", hidden))
	}
	return append(lines, v.totals())
}

func (v *View) totals() string {
	if len(v.rows) == 0 {
		return clock(time.Since(v.begun)) + " · trying the test command"
	}
	var usage change.Usage
	ready, changes := 0, 0
	for _, r := range v.rows {
		if r.Task != "" {
			continue
		}
		changes++
		if usage.Add(r.Usage); r.State == change.Ready {
			ready++
		}
	}
	return fmt.Sprintf("%s · %d of %d ready · cost %s", clock(time.Since(v.begun)), ready, changes, usage.Cost())
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}
