// Package gate judges a commit against its base by the rules of the proof: Guard, Kept, Gained,
// Owed and Checks. It runs nothing itself, and submits jobs for clean rooms.
package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// Kind is which rules a gate applies.
type Kind string

// Kinds of gate.
const (
	// Loop judges one task of several. It leaves out Gained and judges Kept with the base's test
	// files, since plans write tests and code in separate tasks.
	Loop Kind = "loop"
	// Merge applies every rule to a whole change.
	Merge Kind = "merge"
	// Land judges proved changes once merged: Kept, Checks, and that what they gained still passes.
	Land Kind = "land"
)

// Request is what to judge.
type Request struct {
	Kind       Kind
	Base, Head git.ID
	Settings   *config.Settings
	Type       spec.Type
	MinColor   risk.Color
	// Requirements fill the placeholders of commands, and name the tests that are owed.
	Requirements []*spec.Requirement
	// Verify holds commands that must pass, and MustPass tests that must.
	Verify, MustPass []string
	// Sealed holds the files that must stay as a tester wrote them, by their path from the repository's root.
	Sealed map[string]git.ID
	// Excused names protected files whose edit the caller has judged.
	Excused []string
	// MustExist names the files that the task says it creates.
	MustExist []string
	Asked     []proof.Waiver
	// Conflicts names files, from the repository's root, that must be free of conflict markers.
	Conflicts []string
	// Admitted is what a person has let through Guard.
	Admitted proof.Refusals
	// WholeHistory has Guard look at each commit since the base, and not only at the head.
	WholeHistory bool
	// Branch and Target are where hooks take a commit and a merge to be made.
	Branch, Target string
	// PassedPreCommit says that the pre-commit hook has judged all of this before.
	PassedPreCommit bool
	// RedSince is the age beyond which a stored failure is run again.
	RedSince time.Time
}

// Judge runs gates. It is safe for concurrent use.
type Judge struct {
	project *project.Project
	runner  job.Runner
	started time.Time
}

// NewJudge returns a judge that trusts no stored failure older than itself.
func NewJudge(p *project.Project, runner job.Runner) *Judge { return &Judge{p, runner, time.Now()} }

// trial is one gate on one commit.
type trial struct {
	*Judge
	Request
	changed *changedFiles
	suites  []*suite

	mu     sync.Mutex
	report *proof.Report
}

func (j *Judge) newTrial(request Request) *trial {
	if request.RedSince.Before(j.started) {
		request.RedSince = j.started
	}
	t := &trial{Judge: j, Request: request, report: &proof.Report{
		Version: proof.Version, Gate: string(request.Kind), Base: request.Base, Commit: request.Head,
		Passed: []proof.Rule{}, Skipped: []proof.Rule{}, Failures: []proof.Failure{},
		Code: []string{}, Tests: []string{}, Gained: []string{}, Commands: []proof.Command{},
	}}
	for _, settings := range request.Settings.AllSuites() {
		for _, values := range t.valuesFor(settings.Run + settings.Focus) {
			t.suites = append(t.suites, &suite{trial: t, Suite: settings, values: values})
		}
	}
	return t
}

// Judge applies a gate. An error means that there is no verdict: the machine is at fault, not the commit.
func (j *Judge) Judge(ctx context.Context, request Request) (*proof.Report, error) {
	t := j.newTrial(request)
	var err error
	if t.changed, err = readChanges(j.project, request); err != nil {
		return nil, err
	}
	t.describe()
	// Builders are told what the rules find, so those are judged without the hidden tests.
	hiddenTests := func(context.Context) error { return nil }
	if hidden := request.Settings.Protect.Hidden; len(hidden) > 0 {
		if t.Base, t.Head, err = j.project.WithoutHidden(request.Base, request.Head, hidden); err != nil {
			return nil, err
		}
		t.changed.base, t.changed.head = t.Base, t.Head
		hiddenTests = func(ctx context.Context) error { return t.hiddenTests(ctx, request.Base, request.Head) }
	}
	// Each stage runs only if those before it passed: the cheap and the likely failures come first.
	stages := []struct {
		run     func(context.Context) error
		decides []proof.Rule
	}{
		{t.guard, []proof.Rule{proof.Guard}},
		{t.headAndChecks, []proof.Rule{proof.Checks}},
		{t.mixedTrees, []proof.Rule{proof.Gained}},
		{t.wholeSuites, []proof.Rule{proof.Kept, proof.Owed}},
		{hiddenTests, nil},
		{t.mutation, nil},
	}
	var decided []proof.Rule
	for _, stage := range stages {
		// After failures that can be waived it goes on, so that all the waivers are known at once.
		if len(t.report.Failures) > 0 && (t.report.Waivable() == nil || t.gainedFailed() && t.focused()) {
			break
		}
		if err := stage.run(ctx); err != nil {
			return nil, err
		}
		decided = append(decided, stage.decides...)
	}
	return t.conclude(decided), nil
}

func (t *trial) describe() {
	for _, file := range t.changed.files {
		if !file.New.Exists() {
			continue
		}
		if file.hasTests() {
			t.report.Tests = append(t.report.Tests, file.name)
		}
		if file.hasCode() {
			t.report.Code = append(t.report.Code, file.name)
		}
	}
	names := t.changed.names()
	ofPaths := risk.ColorOf(t.Settings, names)
	t.report.Color = risk.Highest(t.MinColor, ofPaths)
	if !t.MinColor.Above(ofPaths) {
		t.report.Why = risk.WhyColor(t.Settings, names)
	}
}

func (t *trial) headAndChecks(ctx context.Context) error {
	var work errgroup.Group
	if t.Kind != Loop {
		for _, s := range t.suites {
			work.Go(func() error { return s.judgeHead(ctx, s.focusOn(changedFile.inHead)) })
		}
	}
	work.Go(func() error { return t.checks(ctx) })
	work.Go(func() error { return t.commitHooks(ctx) })
	return work.Wait()
}

func (t *trial) mixedTrees(ctx context.Context) error {
	if t.Kind == Land {
		return nil
	}
	var work errgroup.Group
	for _, s := range t.suites {
		work.Go(func() error { return s.judgeOldWording(ctx) })
		if t.needsGained() {
			work.Go(func() error { return s.findGains(ctx) })
		}
	}
	if err := work.Wait(); err != nil {
		return err
	}
	t.judgeGained()
	return nil
}

func (t *trial) wholeSuites(ctx context.Context) error {
	var work errgroup.Group
	for _, s := range t.suites {
		if len(s.head.files) > 0 {
			work.Go(func() error { return s.judgeHead(ctx, nil) })
		}
	}
	if err := work.Wait(); err != nil {
		return err
	}
	return t.owed(ctx)
}

func (t *trial) focused() bool {
	return slices.ContainsFunc(t.suites, func(s *suite) bool { return len(s.head.files) > 0 })
}

func (t *trial) gainedFailed() bool { return t.failed(proof.Gained) }

func (t *trial) failed(rule proof.Rule) bool {
	return slices.ContainsFunc(t.report.Failures, func(f proof.Failure) bool { return f.Rule == rule })
}

func (t *trial) fail(failure proof.Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.report.Failures = append(t.report.Failures, failure)
}

// valuesFor returns the placeholder values to run a command with: one set for each requirement
// if it has a task's placeholders.
func (t *trial) valuesFor(command string) []proc.Values {
	if !config.PerTask(command) {
		return []proc.Values{nil}
	}
	if len(t.Requirements) == 0 {
		return []proc.Values{{"req": nil, "scenario": nil, "feature_file": nil}}
	}
	all := make([]proc.Values, len(t.Requirements))
	for i, r := range t.Requirements {
		all[i] = proc.Values{"req": {r.ID}, "scenario": r.ScenarioIDs(), "feature_file": asOperands(r.FeatureFiles())}
	}
	return all
}

// asOperands keeps file names from being taken for options.
func asOperands(files []string) []string {
	operands := slices.Clone(files)
	for i, file := range operands {
		if file[0] == '-' {
			operands[i] = "./" + file
		}
	}
	return operands
}
