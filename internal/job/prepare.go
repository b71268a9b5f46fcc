package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/risk"
	"sluice/internal/workspace"
)

// seat is a workspace made ready for one job.
type seat struct {
	*workspace.Workspace
	job Job
	dir string // the project's folder
	// added names the files that are there for the job and not part of its commit.
	added []string
}

func newSeat(w *workspace.Workspace, job Job) *seat {
	return &seat{Workspace: w, job: job, dir: filepath.Join(w.Root, filepath.FromSlash(job.Dir))}
}

// prepare fills the workspace and runs the setup command if that is due. The result has a Class
// if the setup did not go through.
func (l *Local) prepare(ctx context.Context, s *seat, copies copies) (Result, error) {
	job := s.job
	layout := workspace.Layout{Clone: git.Clone{Branch: "clean-room", Head: job.Commit}, Dir: job.Dir, Keep: job.Workspace.Keep}
	if call := job.Call; call != nil {
		layout.Clone = git.Clone{Branch: call.Branch, Head: job.Commit, Target: call.Target, Base: call.Base}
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
	if err := errors.Join(os.MkdirAll(s.dir, 0o755), s.Put(files)); err != nil || !due || job.Workspace.Setup == "" {
		return Result{}, err
	}
	result, err := s.shell(ctx, job.Workspace.Setup, nil)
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

// order returns what runs a program in the project's folder.
func (s *seat) order(argv, env []string) proc.Order {
	// Some agents follow $PWD and not the real working folder.
	own := []string{"PWD=" + s.dir, "TMPDIR=" + s.Temp, "SLUICE_ROLE=" + string(s.job.Role), workspace.HomeVariable + "=" + filepath.Join(s.Temp, "sluice")}
	inherited := slices.DeleteFunc(git.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SLUICE_TASK=") })
	return proc.Order{Argv: argv, Dir: s.dir, Env: slices.Concat(inherited, own, env), Timeout: s.job.Timeout}
}

// shell runs a shell command, whose output stays in the workspace's log until the next one.
func (s *seat) shell(ctx context.Context, line string, values proc.Values) (Result, error) {
	argv, env, err := proc.Shell(line, values)
	if err != nil {
		return Result{}, err
	}
	order := s.order(argv, env)
	order.Stdout = s.Private("output.log")
	ending, err := s.Run(ctx, order)
	if err != nil {
		return Result{}, err
	}
	result := s.resultOf(ending)
	result.Text = strings.NewReplacer(s.dir+string(filepath.Separator), "", s.dir, ".", s.Temp, "$TMPDIR").Replace(tail(order.Stdout))
	return result, nil
}

func (s *seat) resultOf(ending proc.Ending) Result {
	result := Result{Exit: ending.Exit}
	switch {
	case ending.Stopped:
		result.Class = Interrupted
	case ending.TimedOut:
		result.Class, result.Message = TimedOut, fmt.Sprintf("timed out after %s", s.job.Timeout)
	case ending.Fault != "":
		result.Class, result.Message = Broken, ending.Fault
	}
	return result
}

// Outcome says in a few words how a command ended.
func (r Result) Outcome() string {
	if r.Class != "" {
		return r.Message
	}
	return fmt.Sprintf("exits %d", r.Exit)
}

// tail returns the end of a file as plain text.
func tail(path string) string {
	const limit = 6000
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info fs.FileInfo
	if info, err = file.Stat(); err != nil {
		return ""
	}
	end, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-limit-1, 0), limit+1))
	return finding.Plain(finding.Tail(string(end), limit))
}
