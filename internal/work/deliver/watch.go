package deliver

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// snapshot is the state of what no job may change, for where no sandbox sees to that. It cannot
// tell a job's doing from the user's, so a difference is for a person to judge.
type snapshot struct {
	head    git.ID
	files   map[string]string // uncommitted files, git's settings and hooks, with their size and time
	logSize int64
}

func takeSnapshot(ctx context.Context, p *project.Project, branch string) (snapshot, error) {
	repo := p.Repo
	head, err := repo.Tip(branch)
	if err != nil {
		return snapshot{}, err
	}
	l := snapshot{head: head, files: map[string]string{}}
	note := func(name, path string) {
		l.files[name] = "missing"
		if info, err := os.Lstat(path); err == nil {
			l.files[name] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	dirty, err := repo.Uncommitted(ctx, repo.Top)
	for _, name := range dirty {
		if !strings.HasPrefix(name, p.InRepo(mirrorDir)+"/") {
			note(name, filepath.Join(repo.Top, name))
		}
	}
	hooks, _ := fs.Glob(os.DirFS(repo.CommonDir), "hooks/*") // the pattern is valid
	for _, name := range append(hooks, "config") {
		note(".git/"+name, filepath.Join(repo.CommonDir, name))
	}
	if info, err := os.Stat(p.Store.LogFile()); err == nil {
		l.logSize = info.Size()
	}
	return l, err
}

// changesSince words what differs from an earlier snapshot, or returns "".
func changesSince(ctx context.Context, p *project.Project, branch string, before snapshot) (string, error) {
	if err := p.Repo.RecoverMove(ctx); err != nil {
		return "", err
	}
	after, err := takeSnapshot(ctx, p, branch)
	if err != nil {
		return "", err
	}
	both := maps.Clone(before.files)
	maps.Copy(both, after.files)
	maps.DeleteFunc(both, func(name, _ string) bool { return before.files[name] == after.files[name] })
	changed := slices.Sorted(maps.Keys(both))
	if after.head != before.head {
		reflog, err := p.Repo.Reflog(ctx, branch)
		since := reflog.Tips[:max(slices.Index(reflog.Tips, before.head), 0)]
		byOthers := slices.ContainsFunc(since, func(tip git.ID) bool { return !reflog.BySluice[tip] })
		if err != nil || len(since) == 0 || byOthers {
			changed = append(changed, "the branch "+branch)
		}
	}
	if after.logSize < before.logSize || !p.Store.LogIntact(before.logSize, after.logSize) {
		changed = append(changed, "the record's log")
	}
	if len(changed) == 0 {
		return "", nil
	}
	const what = "while its job ran without a sandbox, this changed outside its workspace: "
	return what + finding.Some(changed, 5), nil
}

// takeWatched takes a step, and where no sandbox confines its jobs, holds the change if anything
// outside its workspace changed meanwhile.
func (s *scheduler) takeWatched(ctx context.Context, c *change.Change, step change.Step) error {
	if step.Action != change.Build && step.Action != change.Gate && step.Action != change.Inspect {
		return s.take(ctx, c, step)
	}
	subject, err := s.subject(c, c.Task(step.Task))
	if err != nil {
		return err
	}
	if mechanism, _ := job.Confinement(subject.Settings.Sandbox); mechanism != sandbox.None {
		return s.take(ctx, c, step)
	}
	before, err := takeSnapshot(ctx, s.project, c.Target)
	if err != nil {
		return err
	}
	stepErr := s.take(ctx, c, step)
	what, err := changesSince(context.WithoutCancel(ctx), s.project, c.Target, before)
	if what == "" {
		return cmp.Or(stepErr, err)
	}
	now, err := s.project.Store.Apply(c.ID, change.Distrusted{What: what})
	if err == nil {
		s.tell(now)
	}
	return cmp.Or(stepErr, err)
}
