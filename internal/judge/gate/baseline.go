package gate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/stack"
	"sluice/internal/run/job"
)

// Baseline runs the suites on a base, as every gate will, to find a command that cannot run before
// an agent is paid. It waits only until each has run for a moment, since such a fault shows at
// once. The caller must call wait before closing the runner.
func (j *Judge) Baseline(
	ctx context.Context, base git.ID, settings *config.Settings, notice func(finding.Finding),
) (wait func(), err error) {
	const moment = 3 * time.Second
	var running sync.WaitGroup
	e, err := j.evidenceForCommit(base, settings)
	if err != nil {
		return running.Wait, err
	}
	for _, suite := range e.Suites {
		if config.PerTask(suite.settings.Run) {
			continue
		}
		ended := make(chan error, 1)
		momentPassed := make(chan struct{})
		command := suite.command(wholeSuite)
		command.started = func() { time.AfterFunc(moment, func() { close(momentPassed) }) }
		running.Go(func() { ended <- suite.baseline(ctx, command, notice) })
		select {
		case err := <-ended:
			if err != nil {
				return running.Wait, err
			}
		case <-momentPassed:
		}
	}
	return running.Wait, nil
}

func (s *Suite) baseline(ctx context.Context, command Command, notice func(finding.Finding)) error {
	base, err := s.survey(ctx, command)
	if err != nil {
		return err
	}
	if err := s.withheldSecretFault(base); err != nil {
		return err
	}
	failing := base.Tests.Where(base.Failed)
	if len(failing) > 0 && !failing.AreUnnamed() {
		list := finding.Line(finding.Some(failing.Labels(), 5), 300)
		message := "failing before any change, and so no part of the proof: " + list
		notice(finding.Warn("base_fails", message, "mend them, unless they wait for pending work"))
	}
	return nil
}

// Survey runs a suite on a commit and returns its result as it is.
func (j *Judge) Survey(
	ctx context.Context, commit git.ID, settings *config.Settings, which config.Suite,
) (job.Result, error) {
	e, err := j.evidenceForCommit(commit, settings)
	if err != nil {
		return job.Result{}, err
	}
	suite := &Suite{settings: which, values: e.valuesFor(which.Run)[0], evidence: e}
	base, err := suite.survey(ctx, suite.command(wholeSuite))
	return base.Result, err
}

// survey runs a command on the base, and takes a launcher's complaint for a missing program.
func (s *Suite) survey(ctx context.Context, command Command) (Run, error) {
	base, err := s.execute(ctx, s.evidence.BaseTree(), command)
	if err == nil && saysMissingProgram(base.Result) {
		return base, s.evidence.missingProgram(command, base.Result)
	}
	return base, err
}

func saysMissingProgram(result job.Result) bool {
	const shortOutput = 1000
	ranNothing := !result.Green() && len(result.Tests) == 0 && len(result.Text) < shortOutput
	return ranNothing && stack.SaysNotInstalled(result.Text)
}

// Findings runs a check on a commit, and returns what it finds there.
func (j *Judge) Findings(
	ctx context.Context, commit git.ID, settings *config.Settings, check config.Check,
) (job.Result, error) {
	e, err := j.evidenceForCommit(commit, settings)
	if err != nil {
		return job.Result{}, err
	}
	return e.Execute(ctx, e.BaseTree(), projectCheck(check).command())
}

// withheldSecretFault returns an error if tests fail on the base and ask for a secret that they did
// not get. They would pass for the user, and silently drop out of the proof.
func (s *Suite) withheldSecretFault(base Run) error {
	failed := base.Tests.Where(base.Failed)
	if len(failed) == 0 || failed.AreUnnamed() || len(base.Result.Secrets) == 0 {
		return nil
	}
	files, err := s.evidence.Files(s.evidence.Base)
	if err != nil {
		return err
	}
	for _, file := range s.FilesOnBase() {
		content, _ := files.ReadFile(file) // what cannot be read asks for nothing
		if !slices.ContainsFunc(failed, func(test Test) bool { return seemsToHold(file, content, test) }) {
			continue
		}
		for _, name := range base.Result.Secrets {
			if bytes.Contains(content, []byte(name)) {
				return secretWithheld(s.evidence.Settings, file, name)
			}
		}
	}
	return nil
}

func seemsToHold(file string, content []byte, test Test) bool {
	if test.File != "" {
		return test.File == file
	}
	return mentions(content, test.Case) || strings.Contains(test.ID(), file)
}

func secretWithheld(settings *config.Settings, file, name string) error {
	message := fmt.Sprintf("%s fails in a clean room and uses %s, which was withheld as a secret", file, name)
	fix := fmt.Sprintf("add pass_env = [%q] under [sandbox], or unset the variable to run without that test", name)
	return settings.Fault("sandbox", "secret_withheld", message, fix)
}
