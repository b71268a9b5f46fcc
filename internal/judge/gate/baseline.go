package gate

import (
	"context"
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
	if err := s.ignoredFileFault(base); err != nil {
		return err
	}
	dropped, err := s.droppedOut(ctx, base)
	if err != nil {
		return err
	}
	if len(dropped.tests) > 0 {
		// A change that mends them gets through, so the run goes on.
		message := "passed before and no longer does, so that changes will wait: " +
			finding.Line(finding.Some(dropped.tests.Labels(), 5), 300) + ". " + dropped.likelyCause()
		notice(finding.Warn("tests_dropped_out", message, acceptFix))
		return nil
	}
	failing := base.Tests.Where(base.Failed)
	if err := s.tooManyFailFault(failing); err != nil {
		return err
	}
	if len(failing) > 0 && !failing.AreUnnamed() {
		list := finding.Line(finding.Some(failing.Labels(), 5), 300)
		message := "failing before any change, and so no part of the proof: " + list
		notice(finding.Warn("base_fails", message, "mend them, unless they wait for pending work"))
	}
	return nil
}

func (s *Suite) tooManyFailFault(failing Tests) error {
	carried, err := s.unaccepted(failing)
	if err != nil || len(carried) <= MostCarried {
		return err
	}
	return finding.New("too_many_failing", tooManyFail(carried), acceptFix)
}

// Surveyed is what a suite does on a commit.
type Surveyed struct {
	job.Result
	// Failing holds the labels of its failing tests.
	Failing []string
	// Unfit says why no run could start on this, or is nil.
	Unfit error

	suite *Suite
	run   Run
}

// Accept takes the tests that pass now for all that must, on a commit with the same code.
func (s Surveyed) Accept(commit git.ID) error {
	if !s.suite.remembers() || s.Class != "" {
		return nil
	}
	return s.suite.remember(commit, s.run)
}

// Survey runs a suite on a commit and returns its result as it is.
func (j *Judge) Survey(
	ctx context.Context, commit git.ID, settings *config.Settings, which config.Suite,
) (Surveyed, error) {
	e, err := j.evidenceForCommit(commit, settings)
	if err != nil {
		return Surveyed{}, err
	}
	suite := &Suite{settings: which, values: e.valuesFor(which.Run)[0], evidence: e}
	base, err := suite.survey(ctx, suite.command(wholeSuite))
	if err != nil {
		return Surveyed{}, err
	}
	surveyed := Surveyed{Result: base.Result, suite: suite, run: base}
	if failing := base.Tests.Where(base.Failed); !failing.AreUnnamed() {
		surveyed.Failing = failing.Labels()
		surveyed.Unfit = suite.tooManyFailFault(failing)
	}
	return surveyed, nil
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
