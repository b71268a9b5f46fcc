package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proof"
)

// What a command ran on, as reports word it.
const (
	onBase          = "base"
	onHead          = "head"
	onWithoutCode   = "base with the head's tests"
	onHidden        = "head with the hidden tests"
	onNothingStaged = "base, with nothing staged"
	onOldTests      = "head with the base's tests"
)

// submit runs a command on a commit and notes it in the report. key is its place in the settings.
func (t *trial) submit(ctx context.Context, key, on string, commit git.ID, command job.Command, started func()) (job.Result, error) {
	tree, err := t.project.Repo.TreeOf(commit)
	if err != nil {
		return job.Result{}, err
	}
	// Tests without their code run right after the head passed, so their failure is not the machine's.
	if on != onWithoutCode || commit == t.Base {
		command.RedSince = t.RedSince
	}
	command.OnBase = on == onBase
	result, err := t.runner.Submit(ctx, job.NewCommand(job.SiteOf(t.project.Dir, t.Settings), commit, tree, command), started)
	advice := result.Advice(t.project.Repo)
	switch {
	case err != nil:
		return result, err
	case result.Class == job.Interrupted:
		return result, context.Canceled
	// Tests that fail on the base only for the sandbox would silently drop out of the proof.
	case on == onBase && result.Blocked():
		return result, t.Settings.Fault(key, "sandbox_denied", fmt.Sprintf("`%s` fails in the sandbox: %s", finding.Line(cmp.Or(result.Message, command.Line), 120), lastWords(result.Text)), advice)
	case on == onBase && result.Class == job.SetupFailed:
		return result, t.Settings.Fault("workspace.setup", "setup_failed", result.Message+" on a clean checkout: "+lastWords(result.Text),
			cmp.Or(advice, "make it work in a fresh clone; list the ignored files that it needs under workspace.copy"))
	case on == onBase && result.Class == job.Broken:
		return result, t.missingProgram(key, command.Line, result)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if advice != "" && on != onWithoutCode && !slices.Contains(t.report.Advice, advice) {
		t.report.Advice = append(t.report.Advice, advice)
	}
	t.report.Commands = append(t.report.Commands, proof.Command{Name: key, Run: command.Line, On: on, Exit: result.Exit})
	return result, nil
}

func (t *trial) missingProgram(key, line string, result job.Result) error {
	return t.Settings.Fault(key, "command_not_found", fmt.Sprintf("%s (`%s`) cannot run in a clean checkout: %s", key, finding.Line(line, 120), lastWords(result.Text)),
		"correct the command, install the program, or set workspace.setup to what installs it")
}

// lastWords returns the end of an output as one line.
func lastWords(output string) string { return finding.Line(finding.Tail(output, 400), 420) }
