package gate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/testreport"
)

// missingProgramWords are how launchers say that what they were to run is not there.
var missingProgramWords = []string{
	"No module named pytest", "Missing script:", "No rule to make target", "no such command", "could not determine executable to run",
}

// Baseline runs the suites on a base, as every gate will, to find a command that cannot run before
// an agent is paid. It waits only until each has run for a moment, since such a fault shows at
// once. The caller must call wait before closing the runner.
func (j *Judge) Baseline(ctx context.Context, base git.ID, settings *config.Settings, notice func(finding.Finding)) (wait func(), err error) {
	const moment = 3 * time.Second
	t, err := j.onBase(base, settings)
	if err != nil {
		return func() {}, err
	}
	var ended []chan error
	wait = func() {
		for _, end := range ended {
			for range end { //nolint:revive // drained until closed
			}
		}
	}
	for _, s := range t.suites {
		if config.PerTask(s.Run) {
			continue
		}
		end, running := make(chan error, 1), make(chan struct{})
		ended = append(ended, end)
		go func() {
			defer close(end)
			key, command := s.command(nil)
			result, err := s.submit(ctx, key, onBase, t.Base, command, func() { time.AfterFunc(moment, func() { close(running) }) })
			if err == nil && saysMissingProgram(result) {
				err = s.missingProgram(key, command.Line, result)
			}
			if err == nil {
				err = s.starved(result)
			}
			if failing := s.labels(failedIn(result)); err == nil && len(failing) > 0 {
				notice(finding.Warn("base_fails", "failing before any change, and so no part of the proof: "+finding.Line(finding.Some(failing, 5), 300), "mend them, unless they wait for pending work"))
			}
			end <- err
		}()
		select {
		case err := <-end:
			if err != nil {
				return wait, err
			}
		case <-running:
		}
	}
	return wait, nil
}

func saysMissingProgram(result job.Result) bool {
	const shortOutput = 1000
	return !result.Green() && len(result.Tests) == 0 && len(result.Text) < shortOutput &&
		slices.ContainsFunc(missingProgramWords, func(words string) bool { return strings.Contains(result.Text, words) })
}

// Survey runs a suite on a commit and returns its result as it is.
func (j *Judge) Survey(ctx context.Context, commit git.ID, settings *config.Settings, which config.Suite) (job.Result, error) {
	t, err := j.onBase(commit, settings)
	if err != nil {
		return job.Result{}, err
	}
	s := &suite{trial: t, Suite: which}
	s.values = s.valuesFor(which.Run)[0]
	base, err := s.base(ctx)
	if err == nil && saysMissingProgram(base.Result) {
		err = s.missingProgram(which.Key()+".run", which.Run, base.Result)
	}
	return base.Result, err
}

func failedIn(result job.Result) []testreport.Case {
	return slices.DeleteFunc(slices.Clone(result.Tests), func(c testreport.Case) bool { return c.Outcome != testreport.Failed })
}

// starved returns an error if tests fail on the base and ask for a secret that they did not get.
// They would pass for the user, and silently drop out of the proof.
func (s *suite) starved(base job.Result) error {
	failed := failedIn(base)
	if len(failed) == 0 || len(base.Secrets) == 0 {
		return nil
	}
	view, err := s.project.At(s.Base)
	if err != nil {
		return err
	}
	for _, file := range s.baseTests() {
		content, _ := view.Files.ReadFile(file) // unreadable asks for nothing
		holdsFailed := slices.ContainsFunc(failed, func(c testreport.Case) bool {
			return c.File == file || c.File == "" && (spells(content, c) || strings.Contains(c.ID(), file))
		})
		for _, name := range base.Secrets {
			if holdsFailed && bytes.Contains(content, []byte(name)) {
				return s.Settings.Fault("sandbox", "secret_withheld", fmt.Sprintf("%s fails in a clean room and uses %s, which was withheld as a secret", file, name),
					fmt.Sprintf("add pass_env = [%q] under [sandbox], or unset the variable to run without that test", name))
			}
		}
	}
	return nil
}

// onBase returns a trial of a commit as the gates see it: without the hidden tests.
func (j *Judge) onBase(commit git.ID, settings *config.Settings) (t *trial, err error) {
	if hidden := settings.Protect.Hidden; len(hidden) > 0 {
		commit, _, err = j.project.WithoutHidden(commit, commit, hidden)
	}
	return j.newTrial(Request{Base: commit, Head: commit, Settings: settings}), err
}
