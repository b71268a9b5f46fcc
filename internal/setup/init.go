// Package setup gets an existing repository ready for Sluice.
package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/stack"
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
// its own. It overwrites nothing.
func Init(ctx context.Context, p *project.Project, dir string, overrides config.Overrides) (Outcome, error) {
	target, err := p.Target(ctx, "")
	if err != nil {
		return Outcome{}, err
	}
	files, stacks, err := chooseRoot(ctx, p, dir)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{ProjectDir: p.Root, Written: []string{}, Stacks: []string{}, Trials: []string{}, NextCommand: nextCommand(p)}
	if p.OnDisk().Files.Exists(config.FileName) {
		return outcome, outcome.leaveAlone(ctx, p)
	}
	d, err := outcome.decide(p, stacks, overrides)
	if err != nil {
		return outcome, err
	}
	text, err := d.render()
	if err != nil {
		return outcome, err
	}
	settings, err := config.Parse(&document.Document{Name: config.FileName, Text: text})
	if err != nil {
		return outcome, err
	}
	if _, err := p.Repo.User(ctx); err != nil {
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
	if err := commitFiles(ctx, p, "Set up Sluice\n", map[string]string{config.FileName: text}, false); err != nil {
		return outcome, err
	}
	outcome.Written = []string{config.FileName}
	return outcome, trialErr
}

// chooseRoot prefers the current folder where it holds a stack and no spec says otherwise, as in a monorepo.
func chooseRoot(ctx context.Context, p *project.Project, dir string) (files []string, stacks []stack.Stack, err error) {
	detect := func(root string) {
		files, err = p.Repo.Tracked(ctx, root)
		stacks = stack.Detect(os.DirFS(root), files, func(program string) bool { return proc.Find(program) != "" })
	}
	claimed := p.OnDisk().Files.Exists(config.FileName) || len(p.OnDisk().Spec().Requirements) > 0
	if dir, err = filepath.EvalSymlinks(dir); err == nil && dir != p.Root && !claimed {
		if detect(dir); len(stacks) > 0 {
			return files, stacks, errors.Join(err, p.SetRoot(dir))
		}
	}
	detect(p.Root)
	return files, stacks, err
}

func (o *Outcome) leaveAlone(ctx context.Context, p *project.Project) error {
	if info, err := os.Lstat(filepath.Join(p.Root, config.FileName)); err == nil && !info.Mode().IsRegular() {
		return finding.New("in_the_way", "this is a link or a folder, and init writes through neither", "remove it, then run `sluice init` again").At(config.FileName, 0)
	}
	o.Findings = append(o.Findings, finding.Note("already_set_up", "the settings exist and were left as they are", "").At(config.FileName, 0))
	if dirty, _ := p.Repo.Uncommitted(ctx, p.Repo.Top, p.InRepo(config.FileName)); len(dirty) > 0 {
		o.Findings = append(o.Findings, finding.Warn("uncommitted_specs", "the settings are not committed, and a run reads them from the last commit",
			"git add "+config.FileName+" && git commit -m 'Set up Sluice'").At(config.FileName, 0))
	}
	_, err := p.OnDisk().Settings()
	return err
}

func (o *Outcome) decide(p *project.Project, stacks []stack.Stack, overrides config.Overrides) (draft, error) {
	var detected config.Settings
	if i := slices.IndexFunc(config.NativeAgents, func(name string) bool { return proc.Find(name) != "" }); i >= 0 {
		detected.Agent.Use = config.NativeAgents[i]
	}
	var setups []string
	detected.Suites = map[string]config.Suite{}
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
	detected.Workspace.Setup, detected.MergeChecks = strings.Join(setups, " && "), map[string]string{}
	left, err := carryOverGDD(p.OnDisk().Files, &detected)
	if err != nil {
		return draft{}, err
	}
	o.Findings = append(o.Findings, left...)
	for _, scanner := range scanners {
		if proc.Find(scanner.program) != "" && detected.MergeChecks[scanner.check] == "" {
			detected.MergeChecks[scanner.check] = scanner.command
		}
	}
	settings := detected.With(overrides)
	d := draft{config.Version, settings.Agent.Agent, settings.AllSuites(), settings}
	o.Agent = d.Agent.Use + d.Agent.Command
	switch {
	case o.Agent == "":
		return d, finding.Usage("no_agent", "no coding agent is on PATH (looked for "+strings.Join(config.NativeAgents, ", ")+")",
			`install one, or name any command: sluice init --agent "my-agent {prompt_file}"`)
	case d.Agent.Use != "" && settings.AgentFor("builder", "yellow").Model == "":
		return d, finding.Usage("no_model", d.Agent.Use+" has no default model, and every call names its model", "sluice init --model provider/name")
	case len(d.Suites) == 0:
		return d, finding.Usage("no_test_command", "no committed file here shows a known stack (Go, Node, Python, Rust, Maven, Gradle or make)",
			`name the command that runs the tests: sluice init --test-cmd "./run-tests"`)
	}
	return d, nil
}

func nextCommand(p *project.Project) string {
	if len(p.OnDisk().Spec().Requirements) > 0 {
		return "sluice run"
	}
	return `sluice run --ask "what to do"`
}
