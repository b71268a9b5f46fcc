package gate

import (
	"cmp"
	"context"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/run/job"
)

// Messages are commit messages to be judged in the files of a commit, on a branch.
type Messages struct {
	Settings *config.Settings
	Commit   git.ID
	Branch   string
	// Texts is called only if there is a hook to judge them.
	Texts func() ([]string, error)
}

// JudgeMessages returns what the repository's commit-msg hook says against one of some messages, or "".
func (j *Judge) JudgeMessages(ctx context.Context, messages Messages) (string, error) {
	hooks, err := hooksInForce(ctx, j.project.Repo, messages.Settings)
	if err != nil || !slices.Contains(hooks.Names, git.CommitMsg) {
		return "", err
	}
	e, err := j.evidenceForCommit(messages.Commit, messages.Settings)
	if err != nil {
		return "", err
	}
	texts, err := messages.Texts()
	if err != nil || len(texts) == 0 {
		return "", err
	}
	hook := job.Hook{Hooks: hooks, Branch: messages.Branch, Parent: e.Base}
	for _, text := range texts {
		hook.Messages = append(hook.Messages, j.project.Repo.Secrets.RedactOutput(text))
	}
	result, err := e.Execute(ctx, Tree{commit: e.Base, name: onNothingStaged}, hookCommand(git.CommitMsg, hook))
	if err != nil || result.Green() {
		return "", err
	}
	return cmp.Or(lastWords(result.Text), result.Outcome()), nil
}
