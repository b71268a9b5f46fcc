// Package setup gets an existing repository ready for Sluice.
package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/base/stack"
	"sluice/internal/state/project"
)

// scanners become merge checks where they are installed.
var scanners = []struct{ program, check, command string }{
	{"gitleaks", "secrets", "gitleaks dir --no-banner --redact --verbose ."},
	{"osv-scanner", "dependencies", "osv-scanner scan source --recursive --allow-no-lockfiles ."},
}

// Outcome is what init did.
type Outcome struct {
	ProjectDir string   `json:"projectDir"`
	Written    []string `json:"written"`
	Agent      string   `json:"agent"`
	Stacks     []string `json:"stacks"`
	// Trials says how each test command did on the last commit.
	Trials      []string     `json:"trials"`
	NextCommand string       `json:"nextCommand"`
	Findings    finding.List `json:"-"`
}

// Init writes and commits settings for the project, or for the folder dir if that holds a stack of
// its own. Settings that exist only get the agent or the test command that they lack.
func Init(ctx context.Context, p *project.Project, dir string, overrides config.Overrides) (Outcome, error) {
	target, err := p.Target(ctx, "")
	if err != nil {
		return Outcome{}, err
	}
	files, stacks, err := chooseRoot(ctx, p, dir, overrides.TestCommand != "")
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{
		ProjectDir: p.Root,
		Written:    []string{}, Stacks: []string{}, Trials: []string{}, NextCommand: nextCommand(p),
	}
	route, err := p.BoardFolder().Route(p.InRepo(config.FileName))
	if err != nil {
		return outcome, err
	}
	var have *config.Settings
	if p.BoardFolder().Exists(route.File) {
		have, err = outcome.existing(ctx, p)
		if have == nil {
			return outcome, err
		}
	}
	text, err := outcome.compose(p, have, stacks, overrides)
	if err != nil {
		return outcome, err
	}
	settings, err := parse(text)
	if err != nil {
		return outcome, err
	}
	if _, err := p.Repo.User(ctx); err != nil {
		return outcome, err
	}
	if err := p.Repo.NeedIdle(); err != nil {
		return outcome, err
	}
	// A detected command that cannot run is still written, as the place for the person to correct it.
	trialErr := outcome.try(ctx, p, target.Commit, settings, files)
	if trialErr != nil && (overrides.TestCommand != "" || ctx.Err() != nil) {
		if fault, ok := errors.AsType[finding.Finding](trialErr); ok {
			return outcome, fault.At("", 0)
		}
		return outcome, trialErr
	}
	if err := commitFile(ctx, p, "Set up Sluice\n", config.FileName, text, have != nil); err != nil {
		return outcome, err
	}
	outcome.Written = []string{config.FileName}
	return outcome, trialErr
}

// chooseRoot prefers the current folder where it holds a stack or was given a test command, and no spec
// says otherwise, as in a monorepo.
func chooseRoot(
	ctx context.Context, p *project.Project, dir string, tested bool,
) (files []string, stacks []stack.Suite, err error) {
	detect := func(root string) {
		files, err = p.Repo.Tracked(ctx, root)
		stacks = stack.Detect(os.DirFS(root), files, func(program string) bool { return proc.Find(program) != "" })
	}
	claimed := p.OnDisk().Files.Exists(config.FileName) || len(p.OnDisk().Spec().Requirements) > 0
	dir, err = filepath.EvalSymlinks(dir)
	if err == nil && dir != p.Root && !claimed {
		if detect(dir); len(stacks) > 0 || tested {
			return files, stacks, errors.Join(err, p.SetRoot(dir))
		}
	}
	detect(p.Root)
	return files, stacks, err
}

// existing returns the settings that are there, if init has anything to add to them.
func (o *Outcome) existing(ctx context.Context, p *project.Project) (*config.Settings, error) {
	info, err := os.Stat(filepath.Join(p.Root, config.FileName))
	if err == nil && !info.Mode().IsRegular() {
		return nil, finding.New("in_the_way", "this is no file", "remove it, then run `sluice init` again").
			At(config.FileName, 0)
	}
	dirty, err := p.Repo.Unsaved(ctx, p.Repo.Top, p.InRepo(config.FileName))
	if err != nil {
		return nil, err
	}
	settings, err := p.OnDisk().Settings()
	if err == nil && incomplete(settings) {
		if len(dirty) > 0 {
			const message = "this has uncommitted edits, and init would commit them with its own"
			return nil, finding.New("uncommitted_work", message, "commit or undo them first").At(config.FileName, 0)
		}
		return settings, nil
	}
	const message = "the settings exist and were left as they are"
	o.Findings = append(o.Findings, finding.Note("already_set_up", message, "").At(config.FileName, 0))
	if len(dirty) > 0 {
		const message = "the settings are not committed, and a run reads them from the last commit"
		fix := "git add " + config.FileName + " && git commit -m 'Set up Sluice'"
		o.Findings = append(o.Findings, finding.Warn("uncommitted_specs", message, fix).At(config.FileName, 0))
	}
	return nil, err
}

// compose returns the text of the settings: new ones, or those that the project has, completed.
func (o *Outcome) compose(
	p *project.Project, have *config.Settings, stacks []stack.Suite, overrides config.Overrides,
) (string, error) {
	files, detected := p.OnDisk().Files, o.detect(stacks, overrides)
	if have == nil {
		type carrier func(document.Source, *config.Settings) (finding.List, error)
		for _, carryOver := range []carrier{carryOverGDD, carryOverHarness} {
			found, err := carryOver(files, detected)
			o.Findings = append(o.Findings, found...)
			if err != nil {
				return "", err
			}
		}
	}
	for _, scanner := range scanners {
		if proc.Find(scanner.program) != "" && detected.MergeChecks[scanner.check] == "" {
			detected.MergeChecks[scanner.check] = scanner.command
		}
	}
	d := newDraft(detected, overrides)
	if have == nil || lacksAgent(have) {
		o.Agent = d.Agent.Use + d.Agent.Command
		if d.agentFault() != nil {
			return "", d.agentFault()
		}
	}
	if len(d.Suites) == 0 &&
		(have == nil || len(have.AllSuites()) == 0 && (overrides.Agent == "" || !lacksAgent(have))) {
		message := "no committed file here shows a known stack (" + stack.Detectable() + ")"
		return "", finding.Usage("no_test_command", message,
			`name the command that runs the tests: sluice init --test-cmd "./run-tests"`)
	}
	if have != nil {
		return d.addTo(files, have)
	}
	return d.render()
}

func (o *Outcome) detect(stacks []stack.Suite, overrides config.Overrides) *config.Settings {
	detected := &config.Settings{Suites: map[string]config.Suite{}, MergeChecks: map[string]string{}}
	var setups []string
	for i, s := range stacks {
		suite := config.Suite{Run: s.Run, Report: s.Report, ReportFiles: s.ReportFiles, Paths: s.Paths}
		if i == 0 {
			detected.Test = suite
		} else if overrides.TestCommand == "" {
			detected.Suites[s.Name] = suite
		}
		if s.Setup != "" {
			setups = append(setups, s.Setup)
		}
		o.Stacks = append(o.Stacks, s.Name)
	}
	detected.Workspace.Setup = strings.Join(setups, " && ")
	return detected
}

func nextCommand(p *project.Project) string {
	if len(p.OnDisk().Spec().Requirements) > 0 {
		return "sluice run"
	}
	return `sluice run --ask "what to do"`
}
