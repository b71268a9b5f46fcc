// Package report reads the log, and says what the work cost, how long it took and what keeps going wrong.
package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
)

// Request is what to report on.
type Request struct {
	// Logs are read in place of the project's own.
	Logs []string
	// By is what the rows are split by; none means the role.
	By []Dimension
	// Since and Changes narrow the report, unless they are empty.
	Since   time.Time
	Changes []string
}

// Report is what the logs come to.
type Report struct {
	Logs []string `json:"logs"`
	// Lines counts the valid lines that the request covers, and Invalid all that were left out.
	Lines   int         `json:"lines"`
	Invalid int         `json:"invalid"`
	By      []Dimension `json:"by"`
	// Rows start with the dearest.
	Rows  []*Row `json:"rows,omitempty"`
	Total Totals `json:"total"`
	Flow
	Releases  Releases     `json:"releases"`
	Recurring []*Recurring `json:"recurring"`
}

// Figure is a number that may be unknown, and is then null in JSON.
type Figure struct {
	Value float64
	Known bool
}

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, f.Value, 'f', -1, 64), nil
}

func ratio[N int | float64](part, whole N) Figure {
	if whole == 0 {
		return Figure{}
	}
	return Figure{float64(part) / float64(whole), true}
}

// Read makes a report in one pass over the logs. It writes nothing and runs nothing.
func Read(ctx context.Context, p *project.Project, request Request) (*Report, finding.List, error) {
	logs, err := chooseLogs(p, request.Logs)
	if err != nil {
		return nil, nil, err
	}
	r := &Report{Logs: logs, By: request.By}
	if len(r.By) == 0 {
		r.By = []Dimension{ByRole}
	}
	var (
		found    finding.List
		changes  = newChanges(request)
		rows     = newRows(r.By)
		troubles = newTroubles()
	)
	for _, log := range logs {
		left, err := readLog(ctx, log, func(e *entry) {
			c := changes.named(e.Change)
			if !c.wanted {
				return
			}
			changes.follow(c, e)
			if e.at >= changes.since {
				r.Lines++
				r.Total.add(e)
				rows.add(e)
				troubles.add(c, e)
			}
		})
		if err != nil {
			return nil, nil, fmt.Errorf("read the log: %w", err)
		}
		r.Invalid += left.count
		found = append(found, left.warning(log)...)
	}
	for _, id := range changes.unseen() {
		found = append(found, finding.Warn("unknown_change", fmt.Sprintf("the log has no change %q", id),
			"`sluice report --by change` lists those that it has"))
	}
	r.Total.finish()
	r.Flow, r.Releases = changes.conclude()
	r.Recurring = troubles.recurring()
	r.Rows = rows.sorted()
	return r, found, nil
}

// gddFile returns the path of a file in gdd's local state, which lies in the main checkout.
func gddFile(p *project.Project, name string) string {
	root := p.Root
	if _, err := os.Stat(filepath.Join(root, ".gdd")); err != nil && p.Repo != nil {
		root = p.Repo.MainCheckout()
	}
	return filepath.Join(root, ".gdd", name)
}

// chooseLogs returns the named files, each once, or else those of the project's logs that exist.
func chooseLogs(p *project.Project, named []string) ([]string, error) {
	candidates := named
	if len(named) == 0 {
		candidates = []string{gddFile(p, "log.jsonl")}
		if p.Store != nil {
			candidates = append(candidates, p.Store.LogFile())
		}
	}
	logs := []string{}
	var seen []os.FileInfo
	for _, name := range candidates {
		switch info, err := os.Stat(name); {
		case os.IsNotExist(err) && len(named) == 0:
		case os.IsNotExist(err), err == nil && info.IsDir():
			return nil, finding.Usage("no_log", "there is no file "+name, "name a log.jsonl of Sluice or gdd")
		case err != nil:
			return nil, fmt.Errorf("find the log: %w", err)
		case !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			logs = append(logs, name)
			seen = append(seen, info)
		}
	}
	if len(logs) == 0 {
		return logs, p.NeedRepo()
	}
	return logs, nil
}
