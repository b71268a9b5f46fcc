package job

import (
	"context"
	"os"
	"runtime"
	"sync"

	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// Local runs jobs on this machine.
type Local struct {
	Results
	project       *project.Project
	agents, rooms *workspace.Pool
	copies        copyCache
	toolchain     toolchain
	checkouts     func() []string
	pointers      func() []pointer
}

// NewLocal returns a runner for that many agents at once, and as many commands as there are cores.
func NewLocal(p *project.Project, agents int) *Local {
	rooms := runtime.NumCPU()
	if os.Getenv(slotVariable) != "" {
		rooms = 1 // inside a job, whose one number its commands share
	}
	return NewLocalOf(p, agents, rooms)
}

// NewLocalOf returns a runner for that many agents and commands at once.
func NewLocalOf(p *project.Project, agents, rooms int) *Local {
	checkouts := sync.OnceValue(func() []string { return workspace.Checkouts(p.Repo) })
	return &Local{
		Results:   Results{Store: p.Store},
		project:   p,
		agents:    workspace.NewPool(p.Repo, workspace.ForAgents, agents),
		rooms:     workspace.NewPool(p.Repo, workspace.CleanRooms, rooms),
		checkouts: checkouts,
		pointers:  sync.OnceValue(func() []pointer { return findPointers(checkouts()) }),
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
	copies, err := l.copies.load(l.project, job.Site)
	if err != nil {
		return Result{}, err
	}
	variant := ""
	if job.Command != nil {
		variant = l.surroundings(job.Site, job.Command.Line, copies)
	}
	return l.Once(job, variant, func() (Result, error) {
		if job.Call != nil {
			return l.call(ctx, job, copies, started)
		}
		return l.command(ctx, job, copies, started)
	})
}
