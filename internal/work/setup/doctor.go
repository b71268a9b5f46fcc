package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/base/sandbox"
	"sluice/internal/run/job"
	"sluice/internal/run/preflight"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// Health is what doctor found.
type Health struct {
	Git     string            `json:"git"`
	Sandbox sandbox.Mechanism `json:"sandbox"`
	// Agents holds who plays each role on a yellow change.
	Agents      map[string]config.Agent `json:"agents"`
	Workspaces  workspace.Footprint     `json:"workspaces"`
	RecordBytes int64                   `json:"recordBytes"`
	SelfTest    []Probe                 `json:"selfTest"`
	Comparisons []Comparison            `json:"comparisons,omitempty"`
	// LoggedIn names the agents that answered a call.
	LoggedIn []string `json:"loggedIn"`
	// Freed is how much cleaning removed.
	Freed    int64        `json:"freed"`
	Findings finding.List `json:"-"`

	// untested says that there is no test command yet, and so no gate to try.
	untested bool
}

// Checkup says what doctor is to do beyond the usual.
type Checkup struct {
	// Clean first removes all that can be made again.
	Clean bool
	// Login calls each agent once.
	Login bool
	// Compare sets the clean room beside a fresh clone, in place of the self-test.
	Compare bool
}

// Doctor checks that a run could start, tests its gates, and measures what Sluice keeps on disk.
func Doctor(ctx context.Context, p *project.Project, asked Checkup) Health {
	h := Health{Agents: map[string]config.Agent{}, SelfTest: []Probe{}, LoggedIn: []string{}}
	if asked.Clean {
		h.Workspaces = workspace.Tidy(0)
	} else {
		h.Workspaces = workspace.Measure()
	}
	h.Freed = h.Workspaces.Freed
	h.Sandbox, _ = job.Confinement(config.Sandbox{})
	if err := p.NeedRepo(); err != nil {
		h.Findings = finding.From(err)
		return h
	}
	if asked.Clean {
		h.Freed += p.Store.Prune(0)
	}
	h.RecordBytes = document.Size(p.Store.Dir)
	version, _ := p.Repo.Run(ctx, "version") // it has just worked
	h.Git = strings.TrimPrefix(version, "git version ")
	h.Findings = append(h.Findings, finding.From(h.examine(ctx, p))...)
	switch {
	case h.Findings.Failed() || h.untested:
	case asked.Compare:
		err := h.compare(ctx, p)
		h.Findings = append(h.Findings, finding.From(err)...)
	case !asked.Clean: // it would fill again what was just freed
		err := h.selfTest(ctx, p)
		h.Findings = append(h.Findings, finding.From(err)...)
	}
	if asked.Login && !h.Findings.Failed() {
		var err error
		h.LoggedIn, err = preflight.TryLogins(ctx, p)
		h.Findings = append(h.Findings, finding.From(err)...)
	}
	return h
}

func (h *Health) examine(ctx context.Context, p *project.Project) error {
	view := p.OnDisk()
	settings, err := view.Settings()
	if err != nil {
		return err
	}
	h.Sandbox, _ = job.Confinement(settings.Sandbox)
	isInfo := func(f finding.Finding) bool { return f.Severity == finding.Info }
	h.Findings = slices.DeleteFunc(preflight.SandboxFindings(p, settings), isInfo)
	for _, role := range []job.Role{job.Builder, job.Reviewer} {
		if a := settings.AgentFor(string(role), string(risk.Yellow)); a.Use != "" || a.Command != "" {
			h.Agents[string(role)] = a
		}
	}
	for _, a := range preflight.Unpriced(settings) {
		if a.Use != "" && a.Model != "" {
			const form = "the cost of %s with %s will be unknown, so only the token limit holds it"
			fix := fmt.Sprintf("give input, cache and output in US dollars for a million tokens under [prices.%q]",
				a.Model)
			h.Findings = append(h.Findings, finding.Warn("no_price", fmt.Sprintf(form, a.Use, a.Model), fix))
		}
	}
	target, err := p.Target(ctx, "")
	if err != nil {
		return err
	}
	if _, err := p.Repo.Merge(ctx, target.Commit, target.Commit); err != nil {
		return err
	}
	h.untested = len(settings.AllSuites()) == 0 && view.Files.Exists(config.FileName)
	if h.untested {
		const message = "no test command is set yet, so `sluice run` cannot start and the gates were not tried"
		const fix = "commit the build files and a first test; then `sluice init` fills it in"
		h.Findings = append(h.Findings, finding.Warn("no_test_command", message, fix).At(config.FileName, 0))
		settings = settings.With(config.Overrides{TestCommand: "true"}) // so that all else is still examined
	}
	return preflight.Check(ctx, p, view, settings, preflight.Here)
}
