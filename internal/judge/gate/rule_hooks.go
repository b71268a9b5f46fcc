package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// HookKey names a hook among a report's commands.
func HookKey(name string) string { return "hooks." + name }

// SkipHookFix says how to do without a hook that cannot pass in a clean room.
func SkipHookFix(name string) string {
	return fmt.Sprintf("make it pass in a fresh clone, or add skip = [%q] under [hooks]", name)
}

// hooksInForce returns the repository's hooks, less those that the settings skip.
func hooksInForce(ctx context.Context, repo *git.Repo, settings *config.Settings) (git.Hooks, error) {
	hooks, err := repo.Hooks(ctx)
	if err != nil {
		return git.Hooks{}, fmt.Errorf("find the repository's hooks: %w", err)
	}
	hooks.Names = slices.DeleteFunc(slices.Clone(hooks.Names), func(name string) bool {
		return slices.Contains(settings.Hooks.Skip, name)
	})
	return hooks, nil
}

func hookCommand(name string, hook job.Hook) Command {
	return Command{Key: HookKey(name), Command: job.HookCommand(name, hook)}
}

// commitHooksPass has the repository's own hooks judge the change, as if it were staged to be committed.
func commitHooksPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	hooks, err := hooksInForce(ctx, e.Project.Repo, e.Settings)
	if err != nil {
		return nil, err
	}
	// Hooks ask which branch they are on, and many refuse a commit on the main one.
	branches := map[string]string{git.PreCommit: e.Branch, git.PreMergeCommit: e.Target}
	var rules []Rule
	for _, name := range hooks.Names {
		if name == git.CommitMsg || name == git.PreCommit && e.PassedPreCommit {
			continue
		}
		rules = append(rules, hookPasses(name, job.Hook{Hooks: hooks, Branch: cmp.Or(branches[name], "harness/check")}))
	}
	return inOrder(rules...)(ctx, e)
}

func hookPasses(name string, hook job.Hook) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		parent, staged, err := stageChange(e)
		if err != nil {
			return nil, fmt.Errorf("stage the change for the %s hook: %w", name, err)
		}
		hook.Parent = parent
		command := hookCommand(name, hook)
		head, err := e.Execute(ctx, Tree{commit: staged, name: onHead}, command)
		if err != nil || head.Green() {
			return nil, err
		}
		base, err := e.Execute(ctx, Tree{commit: parent, name: onNothingStaged}, command)
		if err != nil {
			return nil, err
		}
		message := fmt.Sprintf("the %s hook %s", name, head.Outcome())
		failure := proof.Failure{Rule: proof.Checks, Message: message, Detail: head.Text}
		if !base.Green() {
			failsOnBaseToo(&failure, SkipHookFix(name))
		}
		return []proof.Failure{failure}, nil
	}
}

// stageChange returns the commit that a hook finds checked out, and one with the files that it finds staged.
// What Sluice writes itself, such as proofs, is not staged: no builder could make a hook like it.
func stageChange(e *Evidence) (parent, staged git.ID, err error) {
	unstaged := map[string]git.Entry{}
	for _, file := range e.Diff {
		if risk.Protected(e.Settings, file.Name) && !risk.Match(e.Settings.Protect.Hidden, file.Name) {
			unstaged[file.Path] = file.New
		}
	}
	parent, err = e.Project.Repo.ScratchEdit(e.Base, unstaged, e.Base)
	if err != nil {
		return "", "", err
	}
	staged, err = e.Project.Repo.ScratchEdit(e.Head, nil, parent)
	return parent, staged, err
}
