package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/document"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/risk"
	"sluice/internal/sandbox"
	"sluice/internal/workspace"
)

// seat is a workspace made ready for one job.
type seat struct {
	*workspace.Workspace
	pool *workspace.Pool
	repo *git.Repo
	job  Job
	dir  string // the project's folder
	// added names the files that are there for the job and not part of its commit.
	added []string
	// policy is the sandbox of the last program that it ran.
	policy *sandbox.Policy
	// ranOutOfRoom says that the last program ended on a full disk.
	ranOutOfRoom bool
}

func (l *Local) seatIn(pool *workspace.Pool, w *workspace.Workspace, job Job) *seat {
	return &seat{Workspace: w, pool: pool, repo: l.project.Repo, job: job, dir: filepath.Join(w.Root, filepath.FromSlash(job.Dir))}
}

// prepare fills the workspace and runs the setup command if that is due. The result has a Class
// if the setup did not go through.
func (l *Local) prepare(ctx context.Context, s *seat, copies copies) (Result, error) {
	job := s.job
	layout := workspace.Layout{Clone: git.Clone{Branch: "clean-room", Head: job.Commit}, Dir: job.Dir, Keep: job.Workspace.Keep}
	if call := job.Call; call != nil {
		layout.Clone = git.Clone{Branch: call.Branch, Head: job.Commit, Target: call.Target, Base: call.Base}
		if err := l.removeHidden(&layout.Clone, call.Hidden); err != nil {
			return Result{}, err
		}
	}
	due := job.Role != Reviewer && !l.installed(s)
	if due {
		if err := s.Uninstall(); err != nil {
			return Result{}, err
		}
	}
	files, err := l.untracked(job, copies)
	if err != nil {
		return Result{}, err
	}
	for _, file := range files {
		s.added = append(s.added, file.Path)
	}
	if err := s.Reset(ctx, layout); err != nil {
		return Result{}, fmt.Errorf("prepare a workspace: %w", err)
	}
	// Only now, since the reset may have freed what the last job filled the disk with.
	for _, dir := range []string{s.Root, s.repo.CommonDir} {
		if proc.DiskFull(dir) {
			return Result{}, document.DiskFull("there is no room left in " + dir)
		}
	}
	if err := errors.Join(os.MkdirAll(s.dir, 0o755), s.Put(files)); err != nil || !due || job.Workspace.Setup == "" {
		return Result{}, err
	}
	result, err := s.shell(ctx, job.Workspace.Setup, nil)
	shorten(s.Private("output.log"))
	if err != nil || result.Class == Interrupted {
		return result, err
	}
	if !result.Green() {
		result.Class, result.Message = SetupFailed, fmt.Sprintf("the setup command `%s` %s", job.Workspace.Setup, result.Outcome())
		return result, nil
	}
	if err := s.Install(ctx, job.Workspace.Setup, layout, s.added); err != nil {
		return Result{}, err
	}
	return Result{}, s.Put(files)
}

// installed reports whether the setup command's work in the workspace holds for the job's commit.
func (l *Local) installed(s *seat) bool {
	setup := s.job.Workspace.Setup
	commit := s.Installed(setup, s.job.Dir)
	if commit == "" {
		return false
	}
	deltas, err := l.project.Repo.DiffCommits(commit, s.job.Commit)
	files, filesErr := l.project.Repo.Files(s.job.Commit, s.job.Dir)
	if err != nil || filesErr != nil {
		return false
	}
	named := risk.NamedBy(files, setup)
	return !slices.ContainsFunc(deltas, func(d git.Delta) bool {
		return risk.IsManifest(d.Path) || slices.Contains(named, l.project.FromRepo(d.Path))
	})
}

// untracked returns the copies that the commit has no file for. A reviewer runs nothing and gets none.
func (l *Local) untracked(job Job, copies copies) ([]workspace.File, error) {
	if len(copies.files) == 0 || job.Role == Reviewer {
		return nil, nil
	}
	files, err := l.project.Repo.Files(job.Commit, "")
	return slices.DeleteFunc(slices.Clone(copies.files), func(f workspace.File) bool { return files.Exists(f.Path) }), err
}
