package deliver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/secret"
)

// noteLeftOut records what of a builder's files is not in its commit. An ignored source stays on record until a
// later attempt commits a file of that name.
func (c *conductor) noteLeftOut(change *record.Change, task *record.Task, result job.Result) error {
	if len(result.Refused) > 0 {
		change.AddNote("Guard took this out of the builder's work: " + result.Refused.String())
	}
	files, err := c.project.Repo.Files(result.Commit, "")
	if err != nil {
		return err
	}
	ignored := record.IgnoredSources{}
	maps.Copy(ignored, task.IgnoredSources)
	maps.Copy(ignored, result.IgnoredSources)
	maps.DeleteFunc(ignored, func(name string, _ git.ID) bool { return files.Exists(name) })
	task.Ignored, task.IgnoredSources = result.Ignored, ignored
	return nil
}

// refuse tells a builder what was taken out of its work. If it puts the same back, a person decides.
func refuse(change *record.Change, task *record.Task, result job.Result) {
	insists := !slices.ContainsFunc(result.Refused, func(now proof.Refusal) bool {
		return !slices.ContainsFunc(task.Refused, func(was proof.Refusal) bool { return was.Path == now.Path })
	})
	task.Refused, task.Uncut = result.Refused, result.Uncut
	reason := "guard: it adds " + result.Refused.String()
	detail := fmt.Sprintf("[guard] This must not be committed: %s\n"+
		"Such files were left out, and each secret was replaced by %s. Do without them: read secrets from the "+
		"environment, and have tests make their own keys.", result.Refused, secret.Mark)
	if result.Refused.Admissible() {
		detail += "\nIf it is made up and the work needs it, put it back, and a person will be asked."
	}
	change.SendBack(task, reason, detail)
	if insists || task.Hold != nil || task.Replan != nil {
		change.HoldRefused(task)
	}
}

// tellOfIgnored sends proved work back once, at no cost of an attempt, if it lacks source files that the builder wrote.
func tellOfIgnored(change *record.Change, task *record.Task) {
	if len(task.IgnoredSources) == 0 || task.ToldIgnored || task.Tries() >= change.Options.MaxAttempts {
		return
	}
	task.ToldIgnored, task.Trees = true, nil // it may rightly come back with the same files
	task.Uncounted++
	change.SendBack(task, "git ignores source files that it wrote", "The proof holds. "+explainIgnored(task))
}

// explainIgnored tells a builder of the files that it left and that were not committed.
func explainIgnored(task *record.Task) string {
	if len(task.IgnoredSources) == 0 {
		return "Not committed, as git ignores them or they are empty folders: " + strings.Join(task.Ignored, ", ")
	}
	return "Git ignores these files, so they were not committed and are gone from your checkout: " +
		finding.Some(task.IgnoredSources.Described(), 20) +
		"\nIf one belongs to the work, write it again and add an exception to .gitignore. Otherwise change nothing."
}
