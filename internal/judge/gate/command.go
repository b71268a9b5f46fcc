package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// Command is a command of the project's.
type Command struct {
	job.Command
	// Key is its place in the settings, and its name in the report.
	Key string

	// started, if set, is called when it begins to run.
	started func()
}

// Execute runs a command on a tree, unless this gate has done so already, and notes it in the report.
// A command that cannot run on the base is an error, since no change could be judged by it.
func (e *Evidence) Execute(ctx context.Context, tree Tree, command Command) (job.Result, error) {
	result, err := e.submitOnce(ctx, tree, command)
	if err != nil {
		return result, err
	}
	if result.Class == job.Interrupted {
		return result, context.Canceled
	}
	advice := result.Advice(e.Project.Repo)
	if tree.name == onBase {
		if err := e.environmentFault(command, result, advice); err != nil {
			return result, err
		}
	}
	ran := proof.Command{Name: command.Key, Run: command.Line, On: tree.name, Exit: result.Exit}
	e.Note(func(r *proof.Report) {
		if advice != "" && !tree.noAdvice && !slices.Contains(r.Advice, advice) {
			r.Advice = append(r.Advice, advice)
		}
		if !slices.Contains(r.Commands, ran) {
			r.Commands = append(r.Commands, ran)
		}
	})
	return result, nil
}

// submitOnce keeps results itself, because a runner stores no timeout and no broken environment.
func (e *Evidence) submitOnce(ctx context.Context, tree Tree, command Command) (job.Result, error) {
	files, err := e.Project.Repo.TreeOf(tree.commit)
	if err != nil {
		return job.Result{}, fmt.Errorf("read the %s: %w", tree.name, err)
	}
	if !tree.trustsOldFailures {
		command.RedSince = e.RedSince
	}
	command.OnBase = tree.name == onBase
	command.Limit = tree.limit
	work := job.NewCommand(job.SiteOf(e.Project.Dir, e.Settings), tree.commit, files, command.Command)

	e.mu.Lock()
	submit := e.jobs[work.ID]
	if submit == nil {
		submit = sync.OnceValues(func() (job.Result, error) { return e.runner.Submit(ctx, work, command.started) })
		e.jobs[work.ID] = submit
	}
	e.mu.Unlock()

	result, err := submit()
	if err != nil {
		return result, fmt.Errorf("run %s on the %s: %w", command.Key, tree.name, err)
	}
	return result, nil
}

// environmentFault returns an error if a result on the base shows that the command cannot work in a clean room.
func (e *Evidence) environmentFault(command Command, result job.Result, advice string) error {
	switch {
	case result.Blocked(): // tests that fail only for the sandbox would silently drop out of the proof
		line := finding.Line(cmp.Or(result.Message, command.Line), 120)
		message := strings.TrimSuffix(fmt.Sprintf("`%s` fails in the sandbox: %s", line, lastWords(result.Text)), ": ")
		return e.Settings.Fault(command.Key, "sandbox_denied", message, advice)
	case result.Class == job.SetupFailed:
		const fix = "make it work in a fresh clone; list the ignored files that it needs under workspace.copy"
		message := result.Message + " on a clean checkout: " + lastWords(result.Text)
		return e.Settings.Fault("workspace.setup", "setup_failed", message, cmp.Or(advice, fix))
	case result.Class == job.Broken:
		return e.missingProgram(command, result)
	}
	return nil
}

func (e *Evidence) missingProgram(command Command, result job.Result) error {
	const fix = "correct the command, install the program, or set workspace.setup to what installs it"
	message := fmt.Sprintf("%s (`%s`) cannot run in a clean checkout: %s",
		command.Key, finding.Line(command.Line, 120), lastWords(result.Text))
	return e.Settings.Fault(command.Key, "command_not_found", message, fix)
}

// lastWords returns the end of an output as one line.
func lastWords(output string) string { return finding.Line(finding.Tail(output, 400), 420) }

// valuesFor returns the placeholder values to run a command with: one set for each requirement
// if it has a task's placeholders.
func (e *Evidence) valuesFor(command string) []shell.Values {
	if !config.PerTask(command) {
		return []shell.Values{nil}
	}
	if len(e.Requirements) == 0 {
		return []shell.Values{{"req": nil, "scenario": nil, "feature_file": nil}}
	}
	all := make([]shell.Values, len(e.Requirements))
	for i, r := range e.Requirements {
		all[i] = shell.Values{"req": {r.ID}, "scenario": r.ScenarioIDs(), "feature_file": asOperands(r.FeatureFiles())}
	}
	return all
}

// asOperands keeps file names from being taken for options.
func asOperands(files []string) []string {
	operands := slices.Clone(files)
	for i, file := range operands {
		if file[0] == '-' {
			operands[i] = "./" + file
		}
	}
	return operands
}
