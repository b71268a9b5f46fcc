package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
	"sluice/internal/format/changelog"
	"sluice/internal/run/job"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// checkout is a linked worktree, so that steps have the user's remotes. All steps share it, and so the artifact
// that is promoted is the one that was tested.
func (s *shipment) checkout() string { return workspace.ReleaseDir(s.project.Repo, s.project.Dir) }

// ready lies beside the checkout once that is set up.
func (s *shipment) ready() string { return s.checkout() + ".ready" }

func (s *shipment) prepare(ctx context.Context, step string) error {
	if _, err := os.Stat(s.ready()); err == nil {
		return nil
	}
	// Production can be watched and rolled back from a new checkout, but nothing can be promoted from one.
	if step != config.Observe && step != config.Rollback && s.state.Steps[config.Build] == ok {
		message := "the folder in which " + s.state.Tag + " was built is gone"
		return finding.New("artifact_gone", message, "sluice release --abandon, then release again")
	}
	repo := s.project.Repo
	dir := s.checkout()
	err := s.removeCheckout(ctx)
	if err == nil {
		_, err = repo.Run(ctx, "worktree", "add", "--quiet", "--force", "--detach", dir, string(s.commit))
	}
	if err == nil && document.Folder(dir).Exists(".gitmodules") {
		_, err = repo.Run(ctx, "-C", dir, "submodule", "update", "--init", "--recursive")
	}
	if err == nil {
		err = job.CopyInto(dir, s.project, s.settings)
	}
	setup := s.settings.Workspace.Setup
	if err == nil && setup != "" {
		_, err = s.shell(ctx, config.Check{Name: "setup", Command: setup})
	}
	if err != nil {
		return err
	}
	return os.WriteFile(s.ready(), nil, 0o600)
}

func (s *shipment) removeCheckout(ctx context.Context) error {
	if err := os.Remove(s.ready()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("remove the release's checkout: %w", err)
	}
	if _, err := os.Stat(s.checkout()); err != nil {
		return nil //nolint:nilerr // there is none
	}
	if _, err := s.project.Repo.Run(ctx, "worktree", "remove", "--force", "--force", s.checkout()); err != nil {
		return os.RemoveAll(s.checkout())
	}
	return nil
}

func (s *shipment) logFile(step string) string {
	return filepath.Join(recordDir(s.project), s.state.Number, step+".log")
}

// shell runs a step with the user's whole environment and no sandbox. A failure is a finding.
func (s *shipment) shell(ctx context.Context, step config.Check) (time.Duration, error) {
	argv, env, err := shell.Shell(step.Command, shell.Values{"version": {s.state.Tag}, "previous": {s.state.Previous}})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.logFile(step.Name)), 0o700)
	}
	if err == nil && s.warden == nil {
		s.warden, err = proc.StartWarden(filepath.Join(recordDir(s.project), "warden.lock"))
	}
	if err != nil {
		return 0, err
	}
	versions := []string{"SLUICE_VERSION=" + s.state.Tag, "SLUICE_PREVIOUS_VERSION=" + s.state.Previous}
	ending, err := s.warden.Run(ctx, proc.Program{
		Argv: argv, Dir: filepath.Join(s.checkout(), s.project.Dir),
		Stdout: s.logFile(step.Name), Timeout: s.settings.Timeout(),
		Env: slices.Concat(git.Environ(), env, versions),
	})
	err = cmp.Or(err, s.project.Repo.Secrets.RedactFile(s.logFile(step.Name)))
	how := fmt.Sprintf("exits %d", ending.Exit)
	switch {
	case err != nil || ending.Stopped:
		return 0, cmp.Or(err, context.Canceled)
	case ending.TimedOut:
		how = "timed out after " + s.settings.Timeout().String()
	case ending.Exceeded != "":
		how = ending.Exceeded
	case ending.Fault != "":
		how = ending.Fault
	case ending.Exit == 0:
		return ending.Took, nil
	}
	said := fmt.Sprintf("the step %s of %s %s\n%s", step.Name, s.state.Tag, how, s.output(step.Name))
	fix := "its whole output is in " + s.logFile(step.Name)
	return ending.Took, finding.New("step_failed", strings.TrimSpace(said), fix)
}

// output returns the end of what a step printed, without the values of secret variables, since a builder
// may be shown it.
func (s *shipment) output(step string) string {
	const shown = 2000
	return s.project.Repo.Secrets.RedactOutput(job.Tail(s.logFile(step), shown))
}

func (s *shipment) close() {
	if s.warden != nil {
		_ = s.warden.Close() // it has nothing left to report
	}
}

// TryRollback runs rollback_pre on a commit, in a checkout like a release's.
func TryRollback(ctx context.Context, p *project.Project, commit git.ID, settings *config.Settings) error {
	lock, err := p.Store.Lock("release")
	if err != nil {
		return err
	}
	defer lock.Close()
	held, _ := lock.TryLock()
	last, err := load(p)
	if err == nil && (!held || last != nil && !last.Closed) {
		const message = "the rollback was not tried, as a release is under way"
		err = finding.Warn("release_unfinished", message, "run doctor again after it")
	}
	h, historyErr := readHistory(ctx, p, commit)
	err = cmp.Or(err, historyErr)
	if err != nil {
		return err
	}
	page, err := changelog.Open(document.Folder(p.Root))
	if err != nil {
		return err
	}
	trial := &state{Tag: "self-test", Number: "self-test", Previous: h.running(page, last)}
	s := &shipment{project: p, settings: settings, commit: commit, state: trial}
	defer s.close()
	err = cmp.Or(s.removeCheckout(ctx), s.prepare(ctx, config.Rollback))
	if err == nil {
		_, err = s.shell(ctx, config.Check{Name: "rollback_pre", Command: settings.Release.RollbackPre})
	}
	return cmp.Or(err, s.removeCheckout(ctx))
}
