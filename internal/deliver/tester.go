package deliver

import (
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/record"
	"sluice/internal/risk"
)

// applyTests seals what the tester wrote, if that is only tests, and hands over to the builder.
func (c *conductor) applyTests(change *record.Change, task *record.Task) (string, error) {
	s, err := c.subject(change, task)
	if err != nil {
		return "", err
	}
	written, err := c.project.Repo.DiffCommits(change.AttemptBase, change.Head)
	if err != nil {
		return "", err
	}
	sealed := map[string]git.ID{}
	var others []string
	for _, file := range written {
		if name := c.project.FromRepo(file.Path); !risk.IsTest(s.Settings, name) || risk.Protected(s.Settings, name) {
			others = append(others, name)
		} else if file.New.Exists() {
			sealed[file.Path] = file.New.ID
		}
	}
	if len(others) > 0 {
		files := finding.Some(others, 10)
		change.SendBack(task, "the tester changed more than tests: "+files, "Only test files may change. Put these back: "+files)
		return "not-tests", nil
	}
	if len(sealed) == 0 {
		change.AddNote("The tester wrote no test, so the builder's own are all there is")
	}
	change.TestsFirst, change.Sealed, change.AttemptBase = false, sealed, change.Head
	// The builder starts with all its attempts, and with none of the tester's words.
	task.Attempts, task.Failure, task.Report, task.Built = task.Uncounted, "", "", change.Plan != nil
	return "ok", nil
}
