package query

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Timeline is the latest changes, with their steps.
type Timeline struct {
	// Running says that a run is at work.
	Running bool   `json:"running"`
	Lanes   []Lane `json:"lanes"`
	// Earlier counts the changes that are left out.
	Earlier int `json:"earlier"`
}

// Lane is one change.
type Lane struct {
	Result
	Steps []Span `json:"steps"`
}

// Span is an agent call or a gate. One that is under way, or waits for its turn, has no end.
type Span struct {
	Name   string    `json:"name"`
	Task   string    `json:"task"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end,omitzero"`
	Result string    `json:"result"`
	Note   string    `json:"note"`
}

// ShowTimeline returns the changes that moved last.
func ShowTimeline(p *project.Project) (*Timeline, error) {
	const mostLanes = 100
	r, err := read(p, config.Overrides{})
	if err != nil || len(r.changes) == 0 {
		return &Timeline{Lanes: []Lane{}}, err
	}
	slices.SortStableFunc(r.changes, func(a, b *change.Change) int { return b.Updated.Compare(a.Updated) })
	changes := r.changes[:min(len(r.changes), mostLanes)]
	slices.SortFunc(changes, func(a, b *change.Change) int {
		return cmp.Or(b.Created.Truncate(time.Minute).Compare(a.Created.Truncate(time.Minute)), cmp.Compare(a.ID, b.ID))
	})
	steps := map[string][]Span{}
	for _, e := range p.Store.Recent() {
		if e.Agent != "state" && e.Role != "human" {
			name := e.Role
			if name == string(job.Machine) {
				name = e.Gate + " gate"
			}
			began := e.At.Add(-time.Duration(e.Duration * float64(time.Second)))
			steps[e.Change] = append(steps[e.Change], Span{name, e.Task, began, e.At, e.Result, e.Note})
		}
	}
	t := &Timeline{Running: p.Store.RunIsAtWork(), Earlier: len(r.changes) - len(changes)}
	for i, result := range Results(changes) {
		c := changes[i]
		lane := Lane{result, append([]Span{}, steps[c.Key()]...)}
		for _, step := range c.Next() {
			if t.Running && c.State == change.Building {
				lane.Steps = append(lane.Steps, Span{Name: string(step.Action), Task: step.Task, Start: c.Updated})
			}
		}
		t.Lanes = append(t.Lanes, lane)
	}
	return t, nil
}

// Logs is the files of a change's agent calls, the oldest first, with the end of one.
type Logs struct {
	Names []string `json:"names"`
	Shown string   `json:"shown"`
	Text  string   `json:"text"`
}

// ShowLogs returns the named log of a change, or else the one that was written last.
func ShowLogs(p *project.Project, id, name string) (Logs, error) {
	const longest = 100_000
	logs := Logs{Names: []string{}}
	if err := p.NeedRepo(); err != nil {
		return logs, err
	}
	c, err := p.Store.Find(id)
	if err != nil {
		return logs, err
	}
	entries, _ := os.ReadDir(p.Store.Outputs(c.Key())) // no agent may have been called yet
	written := map[string]time.Time{}
	for _, entry := range entries {
		isLog := !strings.HasSuffix(entry.Name(), ".json") && !strings.HasPrefix(entry.Name(), ".")
		info, err := entry.Info()
		if err == nil && info.Size() > 0 && isLog {
			logs.Names = append(logs.Names, entry.Name())
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortStableFunc(logs.Names, func(a, b string) int { return written[a].Compare(written[b]) })
	logs.Shown = name
	if !slices.Contains(logs.Names, name) {
		logs.Shown = append([]string{""}, logs.Names...)[len(logs.Names)]
	}
	if logs.Shown != "" {
		logs.Text = job.Tail(filepath.Join(p.Store.Outputs(c.Key()), logs.Shown), longest)
	}
	return logs, nil
}
