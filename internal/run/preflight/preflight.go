// Package preflight finds what is wrong with a set-up, or worth knowing of it, before an agent is paid.
package preflight

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
	"sluice/internal/format/spec"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// Place is where the jobs will run.
type Place int

// Places.
const (
	Here Place = iota
	OnFleet
)

// Check finds what would fail every change.
func Check(ctx context.Context, p *project.Project, view *project.View, settings *config.Settings, place Place) error {
	if err := settings.Runnable(true); err != nil {
		return err
	}
	if _, err := view.Prefix(settings); err != nil {
		return err
	}
	if _, err := view.Text(spec.RulesFile); err != nil {
		return err
	}
	if place == Here {
		if err := findPrograms(view.Files, settings); err != nil {
			return err
		}
	}
	for _, unpriced := range Unpriced(settings) {
		if settings.Limits.BudgetUSD > 0 && unpriced.Use != "" {
			message := fmt.Sprintf("%s reports no cost, so the budget cannot be held", unpriced.Use)
			fix := fmt.Sprintf("give input, cache and output in US dollars for a million tokens under [prices.%q]",
				unpriced.Model)
			return settings.Fault("limits.budget_usd", "no_price", message, fix)
		}
	}
	if _, err := p.Repo.User(ctx); err != nil {
		return err
	}
	return cmp.Or(document.NeedRoom(p.Repo.CommonDir, workspace.Home()), canSign(ctx, p.Repo))
}

func findPrograms(committed document.Source, settings *config.Settings) error {
	if proc.Find("sh") == "" {
		const fix = "on Windows, add Git's bin folder to PATH"
		return finding.Usage("no_shell", "sh is not on PATH, and commands run in it", fix)
	}
	commands := map[string]string{}
	agents := settings.AgentsInUse()
	for _, key := range slices.Sorted(maps.Keys(agents)) {
		use := agents[key].Use
		if use != "" && proc.Find(use) == "" {
			message := fmt.Sprintf("the agent %q is not on PATH", use)
			const fix = "install it and log in, or choose another under [agent]"
			return settings.Fault(key+".use", "no_agent", message, fix)
		}
		commands[key+".command"] = agents[key].Command
	}
	// What a setup command installs cannot be known beforehand; the baseline run shows it.
	if settings.Workspace.Setup == "" {
		maps.Copy(commands, settings.GateCommands())
	}
	for _, key := range slices.Sorted(maps.Keys(commands)) {
		missing := missingProgram(commands[key], committed)
		if missing != "" {
			const fix = "correct the command, install the program, or commit the file"
			return settings.Fault(key, "command_not_found", fmt.Sprintf("%s runs %s", key, missing), fix)
		}
	}
	return nil
}

// canSign tries a signature, if commits are to have one.
func canSign(ctx context.Context, repo *git.Repo) error {
	if !repo.Enabled("commit.gpgsign") {
		return nil
	}
	tree, err := repo.TreeOf("HEAD")
	if err == nil {
		_, err = repo.Commit(ctx, tree, "Try signing")
	}
	if err != nil {
		message := "commit.gpgsign is on, and git cannot sign: " + finding.Line(err.Error(), 300)
		const fix = "unlock the key, so that it signs without asking for as long as the run lasts"
		return finding.Usage("cannot_sign", message, fix)
	}
	return nil
}

var (
	shellBuiltins = []string{
		".", ":", "[", "cd", "command", "echo", "eval", "exec", "exit", "export", "false", "printf",
		"read", "set", "source", "test", "trap", "true", "ulimit", "umask", "unset", "wait",
	}
	interpreters = []string{"sh", "bash", "node", "python", "python3", "ruby", "perl"}
)

// missingProgram says what the first call of a command runs that is not there, or "". Later calls
// may depend on what earlier ones did.
func missingProgram(command string, committed document.Source) string {
	calls, _ := shell.Calls(command) // the settings were checked when they were read
	if len(calls) == 0 || strings.Contains(command, "PATH=") || strings.Contains(command, "()") {
		return ""
	}
	words := calls[0]
	missingFile := func(file string) string {
		switch {
		case file == "" || strings.ContainsAny(file, `{*?[~\`) || strings.HasPrefix(file, "-"):
		case filepath.IsAbs(file) && !document.Folder("").Exists(file):
			return file + ", which does not exist"
		case !filepath.IsAbs(file) && !committed.Exists(file) && !committed.Exists(file+".js"):
			return file + ", which is not committed"
		}
		return ""
	}
	switch program := words[0]; {
	case program == "" || slices.Contains(shellBuiltins, program):
	case strings.Contains(program, "/"):
		return missingFile(program)
	case proc.Find(program) == "":
		return program + ", which is not on PATH"
	case slices.Contains(interpreters, path.Base(program)) && len(words) > 1:
		return missingFile(words[1])
	}
	return ""
}
