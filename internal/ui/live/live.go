// Package live shows a run as it goes: a table that redraws on a terminal, plain lines elsewhere.
package live

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/work/deliver"
)

// View is a deliver.Observer that writes to one stream.
type View struct {
	out    io.Writer
	notice func(finding.Finding) string
	// size returns the terminal's, and is nil where there is none.
	size func() (width, height int)

	mu      sync.Mutex
	begun   time.Time
	rows    []*row
	byID    map[string]*row
	drawn   int // lines of the table on the screen
	stop    chan struct{}
	stopped chan struct{}
}

type row struct {
	deliver.Progress
	// since is when its first step began, and took how long it ran once it is at rest.
	since time.Time
	took  time.Duration
	// said is the last line printed about it, and why the last reason.
	said, why string
}

// New returns a view on out. notice words a finding. Close it before writing anything else there.
func New(out io.Writer, notice func(finding.Finding) string) *View {
	// The table needs escapes of its own, so the view writes past any filter, and makes all text plain itself.
	if filter, ok := out.(interface{ Unfiltered() io.Writer }); ok {
		out = filter.Unfiltered()
	}
	v := &View{
		out: out, notice: notice, begun: time.Now(), byID: map[string]*row{},
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	file, isFile := out.(*os.File)
	// The table would draw over the lines of --verbose.
	logs := slog.Default().Enabled(context.Background(), slog.LevelDebug)
	if logs || !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		close(v.stopped)
		return v
	}
	v.size = func() (int, int) {
		width, height, err := term.GetSize(int(file.Fd()))
		if err == nil && width > 0 {
			return width, height
		}
		return 80, 24
	}
	go v.animate()
	return v
}

// Progress implements deliver.Observer.
func (v *View) Progress(p deliver.Progress) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if p.Task != "" {
		p.ID += "/" + p.Task
	}
	r := v.byID[p.ID]
	if r == nil {
		r = &row{why: p.Reason}
		v.rows = append(v.rows, r)
		v.byID[p.ID] = r
	}
	// News of another task does not end this one's step.
	sameStanding := p.State == r.State && p.Attempt <= r.Attempt && p.Reason == r.why
	if p.Task != "" && p.Action == "" && r.Action != "" && sameStanding {
		p.Action = r.Action
		p.Angle = r.Angle
		p.Queued = r.Queued
		p.Attempt = r.Attempt
	}
	r.Progress = p
	if r.since.IsZero() && p.Action != "" && !p.Queued {
		r.since = time.Now()
	}
	if !r.since.IsZero() {
		r.took = time.Since(r.since)
	}
	line := r.news(v.size == nil)
	if line != "" && line != r.said {
		r.said = line
		v.print(fmt.Sprintf("%s  %s\n", p.ID, finding.Line(line, 240)))
	}
}

// news returns what is worth a line of its own. The table shows steps, so only plain lines tell of them.
func (r *row) news(steps bool) string {
	newReason := r.Reason != "" && r.Reason != r.why
	r.why = r.Reason
	switch {
	case r.Action != "" && (r.Queued || !steps):
		return ""
	case r.Action == change.Build:
		return fmt.Sprintf("build, attempt %d", r.Attempt)
	case r.Angle != "" && r.Angle != change.General:
		return fmt.Sprintf("%s, %s", r.Action, r.Angle)
	case r.Action != "":
		return string(r.Action)
	case r.State == change.Building && newReason:
		return "sent back: " + r.Reason
	case !steps || r.since.IsZero() && !newReason:
		return ""
	case r.State == change.Ready && r.Task != "":
		return "integrated"
	case r.State == change.Ready:
		return "ready"
	case newReason:
		return string(r.State) + ": " + r.Reason
	}
	return ""
}

// Notice implements deliver.Observer.
func (v *View) Notice(f finding.Finding) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.print(v.notice(f))
}

// print writes lines that stay, above the table.
func (v *View) print(text string) {
	fmt.Fprint(v.out, v.erase()+finding.Plain(text))
}

// Close takes the table off the screen.
func (v *View) Close() {
	close(v.stop)
	<-v.stopped
	fmt.Fprint(v.out, v.erase())
}
