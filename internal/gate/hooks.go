package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proof"
	"sluice/internal/risk"
)

// HookKey names a hook among a report's commands.
func HookKey(name string) string { return "hooks." + name }

// hooksInForce returns the repository's hooks, less those that the settings skip.
func (j *Judge) hooksInForce(ctx context.Context, settings *config.Settings) (git.Hooks, error) {
	hooks, err := j.project.Repo.Hooks(ctx)
	hooks.Names = slices.DeleteFunc(slices.Clone(hooks.Names), func(name string) bool {
		return slices.Contains(settings.Hooks.Skip, name)
	})
	return hooks, err
}

// SkipHookFix says how to do without a hook that cannot pass in a clean room.
func SkipHookFix(name string) string {
	return fmt.Sprintf("make it pass in a fresh clone, or add skip = [%q] under [hooks]", name)
}

// commitHooks has the repository's own hooks judge the change, as if it were staged to be committed.
func (t *trial) commitHooks(ctx context.Context) error {
	hooks, err := t.hooksInForce(ctx, t.Settings)
	if err != nil || t.Kind == Loop {
		return err
	}
	// Hooks ask which branch they are on, and many refuse a commit on the main one.
	branches := map[string]string{git.PreCommit: t.Branch, git.PreMergeCommit: t.Target}
	for _, name := range hooks.Names {
		if name == git.CommitMsg || name == git.PreCommit && t.PassedPreCommit {
			continue
		}
		hook := job.Hook{Hooks: hooks, Branch: cmp.Or(branches[name], "harness/check")}
		if err := t.commitHook(ctx, name, hook); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) commitHook(ctx context.Context, name string, hook job.Hook) (err error) {
	repo := t.project.Repo
	// What Sluice writes itself, such as proofs, is not staged: no builder could make a hook like it.
	unstaged := map[string]git.Entry{}
	for _, file := range t.changed.files {
		if risk.Protected(t.Settings, file.name) && !risk.Match(t.Settings.Protect.Hidden, file.name) {
			unstaged[file.Path] = file.New
		}
	}
	if hook.Parent, err = repo.ScratchEdit(t.Base, unstaged, t.Base); err != nil {
		return err
	}
	staged, err := repo.ScratchEdit(t.Head, nil, hook.Parent)
	if err != nil {
		return err
	}
	command := job.HookCommand(name, hook)
	head, err := t.submit(ctx, HookKey(name), onHead, staged, command, nil)
	if err != nil || head.Green() {
		return err
	}
	failure := proof.Failure{Rule: proof.Checks, Message: fmt.Sprintf("the %s hook %s", name, head.Outcome()), Detail: head.Text}
	base, err := t.submit(ctx, HookKey(name), onNothingStaged, hook.Parent, command, nil)
	if err != nil {
		return err
	}
	if !base.Green() {
		failure.Stuck, failure.Fix = true, SkipHookFix(name)
		failure.Message += ", and fails without the change too"
	}
	t.fail(failure)
	return nil
}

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
	hooks, err := j.hooksInForce(ctx, messages.Settings)
	if err != nil || !slices.Contains(hooks.Names, git.CommitMsg) {
		return "", err
	}
	t, err := j.onBase(messages.Commit, messages.Settings)
	if err != nil {
		return "", err
	}
	texts, err := messages.Texts()
	if err != nil || len(texts) == 0 {
		return "", err
	}
	hook := job.Hook{Hooks: hooks, Branch: messages.Branch, Parent: t.Base}
	for _, text := range texts {
		hook.Messages = append(hook.Messages, j.project.Repo.Secrets.Redact(text))
	}
	result, err := t.submit(ctx, HookKey(git.CommitMsg), onNothingStaged, t.Base, job.HookCommand(git.CommitMsg, hook), nil)
	if err != nil || result.Green() {
		return "", err
	}
	return cmp.Or(lastWords(result.Text), result.Outcome()), nil
}
