package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/risk"
	"sluice/internal/base/sandbox"
	"sluice/internal/run/workspace"
)

// placedJob is a job with the workspace that it has taken.
type placedJob struct {
	*workspace.Workspace
	repo *git.Repo
	job  Job
	dir  string // the project's folder
	// added names the files that are there for the job and not part of its commit.
	added []string
	// policy is the sandbox of the last program that it ran, and stores that program's.
	policy *sandbox.Policy
	stores workspace.Stores
	// writable and private are what shared and privateFiles have found.
	writable, private []string
	// ranOutOfRoom says that the last program ended on a full disk.
	ranOutOfRoom bool
	// settingUp says that the setup command is running, and plain that nothing is to confine or redirect programs.
	settingUp, plain bool
	// builds are the workspace's own folders in place of those that the user shares between checkouts.
	builds   []string
	services []*service
	pointers func() []pointer
}

func (l *Local) place(job Job, w *workspace.Workspace) *placedJob {
	dir := filepath.Join(w.Root, filepath.FromSlash(job.Dir))
	return &placedJob{Workspace: w, repo: l.project.Repo, job: job, dir: dir, pointers: l.pointers}
}

// prepare fills the workspace and runs the setup command if that is due. The result has a Class
// if the setup did not go through.
func (l *Local) prepare(ctx context.Context, j *placedJob, copies copies) (Result, error) {
	job := j.job
	clone, err := l.cloneFor(job)
	if err != nil {
		return Result{}, err
	}
	layout := workspace.Layout{Clone: clone, Dir: job.Dir, Keep: job.Workspace.Keep}
	setup := workspace.Setup{Command: job.Workspace.Setup}
	if setup.Command != "" {
		setup.Surroundings = l.surroundings(job.Site, setup.Command, copies)
	}
	due := job.Role != Reviewer && !l.installed(j, setup)
	if due {
		if err := j.Uninstall(); err != nil {
			return Result{}, err
		}
	}
	files, err := l.untracked(job, copies)
	if err != nil {
		return Result{}, err
	}
	for _, file := range files {
		j.added = append(j.added, file.Path)
	}
	if err := j.Reset(ctx, layout); err != nil {
		return Result{}, fmt.Errorf("prepare a workspace: %w", err)
	}
	// Only now, since the reset may have freed what the last job filled the disk with.
	for _, dir := range []string{j.Root, j.repo.CommonDir} {
		if proc.DiskFull(dir) {
			return Result{}, document.DiskFull("there is no room left in " + dir)
		}
	}
	if err := errors.Join(os.MkdirAll(j.dir, 0o755), j.Put(files)); err != nil || !due || setup.Command == "" {
		return Result{}, err
	}
	result, err := j.setUp(ctx, setup, layout)
	if err != nil || result.Class != "" {
		return result, err
	}
	return Result{}, j.Put(files)
}

// cloneFor returns the repository that a job is to find in its workspace.
func (l *Local) cloneFor(job Job) (git.Clone, error) {
	call := job.Call
	if call == nil {
		// A builder's tests run here, and could print what they find among the repository's objects.
		return git.Clone{Branch: "clean-room", Head: job.Commit, Apart: len(job.Hidden) > 0}, nil
	}
	clone := git.Clone{Branch: call.Branch, Head: job.Commit, Target: call.Target, Base: call.Base}
	err := l.removeHidden(&clone, call.Hidden)
	return clone, err
}

// runSetup runs the setup command. The result has a Class if it failed.
func (j *placedJob) runSetup(ctx context.Context) (Result, error) {
	j.settingUp = true
	defer func() { j.settingUp = false }()
	setup, log := j.job.Workspace.Setup, j.Private("output.log")
	result, err := j.shell(ctx, setup, nil)
	shorten(log)
	if err := errors.Join(err, j.repo.Secrets.RedactFile(log)); err != nil || result.Class == Interrupted {
		return result, err
	}
	if !result.Green() {
		result.Class, result.Message = SetupFailed, fmt.Sprintf("the setup command `%s` %s", setup, result.Outcome())
	}
	return result, nil
}

// setUp runs the setup command, and keeps what it has installed. The result has a Class if it failed.
func (j *placedJob) setUp(ctx context.Context, setup workspace.Setup, layout workspace.Layout) (Result, error) {
	stopWatching := j.WatchSetup()
	result, err := j.runSetup(ctx)
	stopWatching()
	if err != nil || result.Class != "" {
		return result, err
	}
	command := j.job.Command
	switch {
	case command == nil: // an agent's workspace keeps all that is downloaded in it
	case command.OnBase:
		err = j.KeepForAll(j.stores)
	default:
		err = j.KeepInstalled(j.stores)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{}, j.Install(ctx, setup, layout, j.added)
}

// installed reports whether the setup command's work in the workspace holds for the job's commit.
func (l *Local) installed(j *placedJob, setup workspace.Setup) bool {
	commit := j.Installed(setup, j.job.Dir)
	if commit == "" {
		return false
	}
	deltas, err := l.project.Repo.DiffCommits(commit, j.job.Commit)
	files, filesErr := l.project.Repo.Files(j.job.Commit, j.job.Dir)
	if err != nil || filesErr != nil {
		return false
	}
	named := risk.NamedBy(files, setup.Command)
	return !slices.ContainsFunc(deltas, func(d git.Delta) bool {
		return risk.IsManifest(d.Path) || slices.Contains(named, l.project.FromRepo(d.Path)) || j.Outdates(d)
	})
}

// untracked returns the copies that the commit has no file for. A reviewer runs nothing and gets none.
func (l *Local) untracked(job Job, copies copies) ([]workspace.File, error) {
	if len(copies.files) == 0 || job.Role == Reviewer {
		return nil, nil
	}
	files, err := l.project.Repo.Files(job.Commit, "")
	isTracked := func(f workspace.File) bool { return files.Exists(f.Path) }
	return slices.DeleteFunc(slices.Clone(copies.files), isTracked), err
}
