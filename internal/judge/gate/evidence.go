package gate

import (
	"fmt"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Evidence is what the rules of one gate can learn about one change. It works each thing out when
// it is first asked for, and is safe for concurrent use.
type Evidence struct {
	// Request is what to judge. Builders are told what the rules find, so its Base and Head are
	// stand-ins that lack the hidden tests, if there are any.
	Request
	Project *project.Project
	Diff    Diff
	Color   risk.Color
	// Suites holds one entry for each suite, or for each requirement if its command is a task's own.
	Suites []*Suite

	// realBase and realHead are the commits as they were requested.
	realBase, realHead git.ID
	runner             job.Runner
	// withoutCode and withOldTests build the mixed commits once.
	withoutCode, withOldTests func() (git.ID, error)

	// probed is worked out once, as two rules ask for it.
	probed struct {
		once   sync.Once
		result *probe
		err    error
	}

	mu     sync.Mutex
	jobs   map[string]func() (job.Result, error) // by id
	report *proof.Report
}

// Note adds to the report.
func (e *Evidence) Note(add func(*proof.Report)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	add(e.report)
}

func (j *Judge) newEvidence(request Request) *Evidence {
	if request.RedSince.Before(j.started) {
		request.RedSince = j.started
	}
	e := &Evidence{
		Request: request, Project: j.project,
		realBase: request.Base, realHead: request.Head, runner: j.runner,
		jobs: map[string]func() (job.Result, error){},
		report: &proof.Report{
			Version: proof.Version, Gate: string(request.Kind), Base: request.Base, Commit: request.Head,
			Passed: []proof.Rule{}, Skipped: []proof.Rule{}, Failures: []proof.Failure{},
			Code: []string{}, Tests: []string{}, Gained: []string{}, Commands: []proof.Command{},
		},
	}
	e.withoutCode = sync.OnceValues(func() (git.ID, error) { return e.mix(e.Base, headsTests) })
	e.withOldTests = sync.OnceValues(func() (git.ID, error) { return e.mix(e.Head, basesTests) })
	for _, settings := range request.Settings.AllSuites() {
		for _, values := range e.valuesFor(settings.Run + settings.Focus) {
			e.Suites = append(e.Suites, &Suite{settings: settings, values: values, evidence: e})
		}
	}
	return e
}

// evidenceForCode prepares to judge a change by running its tests.
func (j *Judge) evidenceForCode(request Request) (*Evidence, error) {
	diff, err := readDiff(j.project, request)
	if err != nil {
		return nil, err
	}
	e := j.newEvidence(request)
	e.Diff = diff
	e.report.Tests = append(e.report.Tests, diff.Tests()...)
	e.report.Code = append(e.report.Code, diff.Code()...)

	ofPaths := risk.ColorOf(e.Settings, diff.Names())
	e.Color = risk.Highest(e.MinColor, ofPaths)
	e.report.Color = e.Color
	if !e.MinColor.Above(ofPaths) {
		e.report.Why = risk.WhyColor(e.Settings, diff.Names())
	}
	return e, e.leaveOutHiddenTests()
}

// evidenceForDocuments prepares to judge a change of which only documents can land.
func (j *Judge) evidenceForDocuments(request Request, color risk.Color) (*Evidence, error) {
	diff, err := readDiff(j.project, request)
	if err != nil {
		return nil, err
	}
	e := j.newEvidence(request)
	e.Diff, e.Color = diff, color
	e.report.Code, e.report.Color = diff.Names(), color
	return e, nil
}

// evidenceForCommit prepares to run commands on one commit, as the gates see it.
func (j *Judge) evidenceForCommit(commit git.ID, settings *config.Settings) (*Evidence, error) {
	e := j.newEvidence(Request{Base: commit, Head: commit, Settings: settings})
	return e, e.leaveOutHiddenTests()
}

func (e *Evidence) leaveOutHiddenTests() error {
	hidden := e.Settings.Protect.Hidden
	if len(hidden) == 0 {
		return nil
	}
	base, head, err := e.Project.WithoutHidden(e.realBase, e.realHead, hidden)
	if err != nil {
		return fmt.Errorf("leave out the hidden tests: %w", err)
	}
	e.Base, e.Head = base, head
	return nil
}

// Files returns the project's files in a commit.
func (e *Evidence) Files(commit git.ID) (git.Files, error) {
	files, err := e.Project.Repo.Files(commit, e.Project.Dir)
	if err != nil {
		return git.Files{}, fmt.Errorf("read the files of %s: %w", commit, err)
	}
	return files, nil
}
