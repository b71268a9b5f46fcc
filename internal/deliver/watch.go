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

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/sandbox"
)

// lookout is the state of what no job may change, for where no sandbox sees to that. It cannot
// tell a job's doing from the user's, so a difference is for a person to judge.
type lookout struct {
	head    git.ID
	files   map[string]string // uncommitted files, git's settings and hooks, with their size and time
	logSize int64
}

func look(ctx context.Context, p *project.Project, branch string) (lookout, error) {
	repo := p.Repo
	head, err := repo.Tip(branch)
	if err != nil {
		return lookout{}, err
	}
	l := lookout{head: head, files: map[string]string{}}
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

// changesSince words what differs from an earlier look, or returns "".
func changesSince(ctx context.Context, p *project.Project, branch string, before lookout) (string, error) {
	if err := p.Repo.SettleMove(ctx); err != nil {
		return "", err
	}
	after, err := look(ctx, p, branch)
	if err != nil {
		return "", err
	}
	both := maps.Clone(before.files)
	maps.Copy(both, after.files)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return before.files[name] == after.files[name] })
	if after.head != before.head {
		reflog, err := p.Repo.Reflog(ctx, branch)
		since := reflog.Tips[:max(slices.Index(reflog.Tips, before.head), 0)]
		if err != nil || len(since) == 0 || slices.ContainsFunc(since, func(tip git.ID) bool { return !reflog.BySluice[tip] }) {
			changed = append(changed, "the branch "+branch)
		}
	}
	if after.logSize < before.logSize || !p.Store.LogIntact(before.logSize, after.logSize) {
		changed = append(changed, "the record's log")
	}
	if len(changed) == 0 {
		return "", nil
	}
	return "while its job ran without a sandbox, this changed outside its workspace: " + finding.Some(changed, 5), nil
}

// takeWatched takes a step, and where no sandbox confines its jobs, holds the change if anything
// outside its workspace changed meanwhile.
func (c *conductor) takeWatched(ctx context.Context, change *record.Change, step record.Step) error {
	if step.Action != record.Build && step.Action != record.Gate && step.Action != record.Inspect {
		return c.take(ctx, change, step)
	}
	s, err := c.subject(change, change.Task(step.Task))
	if err != nil {
		return err
	}
	if mechanism, _ := job.Confinement(s.Settings.Sandbox); mechanism != sandbox.None {
		return c.take(ctx, change, step)
	}
	before, err := look(ctx, c.project, change.Target)
	if err != nil {
		return err
	}
	stepErr := c.take(ctx, change, step)
	what, err := changesSince(context.WithoutCancel(ctx), c.project, change.Target, before)
	if what != "" {
		err = c.update(change, step, func(now *record.Change) error { now.Distrust(what); return nil })
	}
	return cmp.Or(stepErr, err)
}
