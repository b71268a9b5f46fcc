// Package review puts a commit that passed its gate before a fresh, read-only reviewer.
package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/job"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
)

// Prompt returns what one reviewer of the task's head is told.
func Prompt(ctx context.Context, p *project.Project, s prompt.Subject, angle change.Angle) (prompt.Prompt, error) {
	diffs, err := diffsFor(ctx, p, s, angle)
	if err != nil {
		return prompt.Prompt{}, fmt.Errorf("compare the work of %s for its review: %w", s.Task.ID, err)
	}
	return prompt.Reviewer(s, angle, diffs)
}

// diffsFor covers all since the recorded base, however many commits that is.
func diffsFor(ctx context.Context, p *project.Project, s prompt.Subject, angle change.Angle) (prompt.Diffs, error) {
	const linesAround = 10
	t := s.Task
	var diffs prompt.Diffs
	var err error
	if diffs.Overview, err = overview(ctx, p, t); err != nil {
		return diffs, err
	}
	if diffs.Patch, err = p.Repo.Patch(ctx, t.Base, t.Head, linesAround); err != nil {
		return diffs, err
	}
	if earlier := t.Reviews[angle]; earlier != nil {
		if diffs.Fix, err = p.Repo.Patch(ctx, earlier.Head, t.Head, linesAround); err != nil {
			return diffs, err
		}
	}
	if len(t.Gate.Waivers) > 0 {
		diffs.TestPatch, err = editedTests(ctx, p, s)
	}
	return diffs, err
}

func overview(ctx context.Context, p *project.Project, t *change.Task) (string, error) {
	commits := t.Head.Short() + " " + t.Title
	if t.KeepsCommits() {
		var err error
		if commits, err = p.Repo.Run(ctx, "rev-list", "--oneline", string(t.Base)+".."+string(t.Head)); err != nil {
			return "", err
		}
	}
	deltas, err := p.Repo.DiffCommits(t.Base, t.Head)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# Review package: %s..%s\n\n", t.Base.Short(), t.Head.Short())
	fmt.Fprintf(&out, "## Commits\n%s\n\n## Files changed\n", commits)
	for _, delta := range deltas {
		out.WriteString(delta.Path + "\n")
	}
	return out.String(), nil
}

// editedTests returns the diff of the old test files, with enough around it to read whole tests.
func editedTests(ctx context.Context, p *project.Project, s prompt.Subject) (string, error) {
	const linesAround, mostFiles = 25, 200
	work := s.Task.Work
	deltas, err := p.Repo.DiffCommits(work.Base, work.Head)
	var files []string
	for _, delta := range deltas {
		if delta.Old.Exists() && risk.IsTest(s.Settings, p.FromRepo(delta.Path)) && len(files) < mostFiles {
			files = append(files, delta.Path)
		}
	}
	if len(files) == 0 {
		return "", err
	}
	return p.Repo.Patch(ctx, work.Base, work.Head, linesAround, files...)
}

// Reading is what a reviewer's reply comes to.
type Reading struct {
	Outcome change.Outcome
	// Verdict is "ok", "ko" or "none", and Findings what it found, for the log.
	Verdict  string
	Findings []string
}

// Read reads one reviewer's reply.
func Read(angle change.Angle, result job.Result) Reading {
	said := agent.ReadVerdict(result.Text)
	by := change.Reviewer{Angle: angle, Agent: result.Agent, Model: result.Model}
	reading := Reading{Findings: slices.Concat(said.Blocking, said.Minor)}
	if result.Class != "" || !said.Given {
		detail := finding.Tail(result.Text+"\n"+result.Message, 2000)
		reading.Verdict = "none"
		reading.Outcome = change.NoVerdict{Reviewer: by, Why: whyNoVerdict(result), Detail: detail}
		return reading
	}
	ok := said.OK && len(said.Blocking) == 0 // an OK cannot stand over a finding that must be fixed
	reading.Verdict = "ko"
	if ok {
		reading.Verdict = "ok"
	}
	reading.Outcome = change.Reviewed{
		Reviewer: by, OK: ok, Text: finding.Tail(said.Message, 8000),
		Granted: said.Waived, Minor: said.Minor, Unverified: said.Unverified,
	}
	return reading
}

func whyNoVerdict(result job.Result) string {
	text := strings.TrimSpace(result.Text)
	switch {
	case result.Class == job.TimedOut:
		return "it " + result.Message
	case result.Class != "":
		return fmt.Sprintf("it ended with exit code %d", result.Exit)
	case text == "":
		return "it said nothing"
	}
	return fmt.Sprintf("its last line was %q", finding.Line(text[strings.LastIndexByte(text, '\n')+1:], 60))
}
