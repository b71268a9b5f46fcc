package job

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"sluice/internal/document"
	"sluice/internal/project"
	"sluice/internal/workspace"
)

const resultVersion = 1

// Local runs jobs on this machine.
type Local struct {
	project       *project.Project
	agents, rooms *workspace.Pool
	running       singleflight.Group
	copies        copyCache
}

// NewLocal returns a runner for that many agents at once, and as many commands as there are cores.
func NewLocal(p *project.Project, agents int) *Local {
	rooms := runtime.NumCPU()
	if os.Getenv(slotVariable) != "" {
		rooms = 1 // inside a job, whose one number its commands share
	}
	return &Local{
		project: p,
		agents:  workspace.NewPool(p.Repo, workspace.ForAgents, agents),
		rooms:   workspace.NewPool(p.Repo, workspace.CleanRooms, rooms),
	}
}

// Close lets go of the workspaces. No job may be running.
func (l *Local) Close() {
	l.agents.Close()
	l.rooms.Close()
}

// Submit implements Runner.
func (l *Local) Submit(ctx context.Context, job Job, started func()) (Result, error) {
	if started == nil {
		started = func() {}
	}
	copies, err := l.copies.load(l.project.Root, job.Site)
	if err != nil {
		return Result{}, err
	}
	file := l.output(job.ID, ".json")
	if job.Command != nil {
		file = filepath.Join(l.project.Store.CacheDir(), job.ID+copies.digest+".json")
	}
	shared, err, _ := l.running.Do(file, func() (any, error) {
		stored, ok := readResult(file)
		if job.Call != nil && !ok {
			return l.call(ctx, job, copies, started)
		}
		if ok && (job.Call != nil || stored.Green() || !stored.Ended.Before(job.Command.RedSince)) {
			return stored, nil
		}
		result, err := l.command(ctx, job, copies, started)
		if err != nil || result.Class != "" || len(result.Denied) > 0 {
			return result, err
		}
		return result, writeResult(file, result, false)
	})
	result, _ := shared.(Result)
	return result, err
}

// Stored implements Runner.
func (l *Local) Stored(id string) (Result, bool) { return readResult(l.output(id, ".json")) }

// output returns the path of one of an agent call's files in the record.
func (l *Local) output(id, suffix string) string {
	change, call, _ := strings.Cut(id, "/")
	return filepath.Join(l.project.Store.Outputs(change), call+suffix)
}

func readResult(file string) (Result, bool) {
	var result Result
	data, err := os.ReadFile(file)
	ok := err == nil && document.Sealed(data) && json.Unmarshal(data, &result) == nil && result.Version == resultVersion
	return result, ok
}

func writeResult(file string, result Result, durable bool) error {
	result.Version, result.Ended = resultVersion, time.Now()
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return document.WriteAtomic(file, document.Seal(data), durable)
}
