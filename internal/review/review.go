// Package review puts a commit that passed its gate before a fresh, read-only reviewer.
package review

import (
	"context"
	"path"

	"sluice/internal/agent"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/risk"
)

const patchFile = "change.diff"

// Brief returns the prompt and the named files for a review of the task's head.
func Brief(ctx context.Context, p *project.Project, s prompt.Subject) (text string, files map[string]string, err error) {
	work := s.Change.WorkOf(s.Task)
	var diffs prompt.Diffs
	if diffs.Patch, err = p.Repo.Patch(ctx, work.Base, work.Head, 3); err != nil {
		return "", nil, err
	}
	if len(diffs.Patch) > prompt.MaxPatch {
		diffs.PatchFile, files = path.Join(job.FilesDir, patchFile), map[string]string{patchFile: diffs.Patch}
	}
	if len(work.Gate.Waivers) > 0 {
		if diffs.TestPatch, err = editedTests(ctx, p, s); err != nil {
			return "", nil, err
		}
	}
	text, err = prompt.Reviewer(s, diffs)
	return text, files, err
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

// Apply records a reviewer's answer, and returns its verdict: "OK", "KO" or "none".
func Apply(c *record.Change, t *record.Task, result job.Result) string {
	work, said := c.WorkOf(t), agent.ReadVerdict(result.Text)
	verdict := proof.Verdict{Verdict: "none", Commit: work.Head, Agent: result.Agent, Model: result.Model}
	message := finding.Tail(said.Message, 8000)
	switch {
	case result.Class != "" || !said.Given:
		// It costs an attempt, but there is nothing for the builder to mend.
		t.Attempts++
		c.Reason = "the reviewer gave no verdict"
		c.ParkIfSpent(t, c.Reason, finding.Tail(result.Text+"\n"+result.Message, 2000))
	case said.OK:
		verdict.Verdict, work.Review = "OK", &record.Review{OK: true, Text: message, Granted: said.Waived}
	default:
		verdict.Verdict, work.Review = "KO", &record.Review{Text: message}
		c.SendBack(t, "the reviewer said KO: "+message, "The tests passed, but the reviewer refused the change:\n\n"+message)
	}
	c.Verdicts = append(c.Verdicts, verdict)
	return verdict.Verdict
}
