package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sluice/internal/base/git"
	"sluice/internal/base/proc"
)

// Plain runs commands as a person would: in a fresh clone, with the user's own variables and stores, and with no
// sandbox. It is the yardstick for the clean room, and must never be given an agent's work.
type Plain struct{ *Local }

// Submit implements Runner, for commands. It stores no result.
func (p Plain) Submit(ctx context.Context, job Job, _ func()) (Result, error) {
	copies, err := p.copies.load(p.project, job.Site)
	if err != nil {
		return Result{}, err
	}
	w, err := p.rooms.Take(ctx, true)
	if err != nil {
		return Result{}, err
	}
	defer p.rooms.Release(w)
	defer os.Remove(w.Private("output.log")) // it may hold secrets
	restore, err := w.MoveAside()
	if err != nil {
		return Result{}, fmt.Errorf("make a folder for a fresh clone: %w", err)
	}
	defer restore()
	j := p.place(job, w)
	j.plain = true
	files, err := p.untracked(job, copies)
	if err != nil {
		return Result{}, err
	}
	if err := errors.Join(j.clone(ctx), j.Put(files)); err != nil {
		return Result{}, fmt.Errorf("make a fresh clone: %w", err)
	}
	if job.Workspace.Setup != "" {
		result, err := j.runSetup(ctx)
		if err != nil || result.Class != "" {
			return result.redacted(j.repo.Secrets), err
		}
	}
	result, err := j.runCommand(ctx, func() {})
	return result.redacted(j.repo.Secrets), err
}

func (j *placedJob) clone(ctx context.Context) error {
	steps := [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", j.repo.CommonDir, j.Root},
		{"git", "-C", j.Root, "checkout", "--quiet", "--detach", string(j.job.Commit)},
		{"git", "-C", j.Root, "submodule", "update", "--quiet", "--init", "--recursive"},
	}
	for _, argv := range steps {
		if argv[3] == "submodule" && !exists(filepath.Join(j.Root, ".gitmodules")) {
			continue
		}
		if _, err := (proc.Cmd{Argv: argv, Env: git.Environ()}).Output(ctx); err != nil {
			return err
		}
	}
	return nil
}
