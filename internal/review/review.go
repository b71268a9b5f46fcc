// Package review puts a commit that passed its gate before a fresh, read-only reviewer.
package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/agent"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/risk"
)

// Brief returns the prompt and the named files for one seat's review of the task's head.
func Brief(ctx context.Context, p *project.Project, s prompt.Subject, seat record.Seat) (text string, files map[string]string, err error) {
	work := s.Change.WorkOf(s.Task)
	var diffs prompt.Diffs
	if diffs.Patch, err = reviewPackage(ctx, p, s); err != nil {
		return "", nil, err
	}
	if earlier := s.Task.Seats[seat]; earlier != nil {
		if diffs.Fix, err = p.Repo.Patch(ctx, earlier.Head, work.Head, packageContext); err != nil {
			return "", nil, err
		}
	}
	if len(work.Gate.Waivers) > 0 {
		if diffs.TestPatch, err = editedTests(ctx, p, s); err != nil {
			return "", nil, err
		}
	}
	return prompt.Reviewer(s, seat, diffs)
}

const packageContext = 10

// reviewPackage covers all since the recorded base, however many commits that is.
func reviewPackage(ctx context.Context, p *project.Project, s prompt.Subject) (string, error) {
	work := s.Change.WorkOf(s.Task)
	commits := work.Head.Short() + " " + s.Task.Title
	if work.AttemptBase != work.Base {
		var err error
		if commits, err = p.Repo.Run(ctx, "rev-list", "--oneline", string(work.Base)+".."+string(work.Head)); err != nil {
			return "", err
		}
	}
	deltas, err := p.Repo.DiffCommits(work.Base, work.Head)
	if err != nil {
		return "", err
	}
	var files strings.Builder
	for _, delta := range deltas {
		files.WriteString(delta.Path + "\n")
	}
	patch, err := p.Repo.Patch(ctx, work.Base, work.Head, packageContext)
	return fmt.Sprintf("# Review package: %s..%s\n\n## Commits\n%s\n\n## Files changed\n%s\n## Diff\n%s\n", work.Base.Short(), work.Head.Short(), commits, &files, patch), err
}

// editedTests returns the diff of the old test files, with enough around it to read whole tests.
func editedTests(ctx context.Context, p *project.Project, s prompt.Subject) (string, error) {
	const linesAround, mostFiles = 25, 200
	work := s.Change.WorkOf(s.Task)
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

// Apply records one seat's answer, and returns its verdict: "OK", "KO" or "none".
func Apply(c *record.Change, t *record.Task, seat record.Seat, result job.Result) string {
	said := agent.ReadVerdict(result.Text)
	verdict := proof.Verdict{Verdict: "none", Commit: c.WorkOf(t).Head, Agent: result.Agent, Model: result.Model}
	if t != c.Closing() {
		verdict.Task = t.ID
	}
	if seat != record.General {
		verdict.Seat = string(seat)
	}
	if result.Class != "" || !said.Given {
		// It costs an attempt, but there is nothing for the builder to mend. The seat stays open.
		t.Attempts++
		c.Reason = strings.Replace(fmt.Sprintf("the %s reviewer gave no verdict: %s", seat, whyNoVerdict(result)), " general", "", 1)
		c.ParkIfSpent(t, c.Reason, finding.Tail(result.Text+"\n"+result.Message, 2000))
	} else {
		// An OK cannot stand over a finding that must be fixed.
		ok := said.OK && len(said.Blocking) == 0
		verdict.Verdict = map[bool]string{true: "OK", false: "KO"}[ok]
		carry(c, t, said.Minor, false)
		carry(c, t, said.Unverified, true)
		c.Hear(t, seat, record.Review{OK: ok, Text: finding.Tail(said.Message, 8000), Granted: said.Waived})
	}
	c.Verdicts = append(c.Verdicts, verdict)
	return verdict.Verdict
}

func carry(c *record.Change, t *record.Task, findings []string, unverified bool) {
	for _, text := range findings {
		if remark := (record.Remark{Task: t.ID, Text: text, Unverified: unverified}); !slices.Contains(c.Remarks, remark) {
			c.Remarks = append(c.Remarks, remark)
		}
	}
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
