package deliver

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/spec"
)

// unseen names the uncommitted specs and settings, which a run does not see.
func unseen(ctx context.Context, p *project.Project) finding.List {
	var watched []string
	for _, file := range []string{config.FileName, spec.TextFile, spec.RulesFile, spec.MatrixFile, spec.FeaturesDir} {
		watched = append(watched, p.InRepo(file))
	}
	files, err := p.Repo.Uncommitted(ctx, p.Repo.Top, watched...)
	if err != nil || len(files) == 0 {
		return nil
	}
	for i, file := range files {
		files[i] = p.FromRepo(file)
	}
	return finding.List{finding.Warn("uncommitted_specs", "this run builds on the last commit, and does not see your changes to "+finding.Some(files, 5),
		"commit them for the next run")}
}

// preflight finds what would fail every change, before an agent is paid for any.
func preflight(ctx context.Context, p *project.Project, selected *selection) error {
	settings, view := selected.settings, selected.view
	if err := settings.Runnable(true); err != nil {
		return err
	}
	if _, err := view.Prefix(settings); err != nil {
		return err
	}
	if _, err := view.Text(spec.RulesFile); err != nil {
		return err
	}
	if proc.Find("sh") == "" {
		return finding.Usage("no_shell", "sh is not on PATH, and commands run in it", "on Windows, add Git's bin folder to PATH")
	}
	if use := settings.Agent.Use; use != "" && proc.Find(use) == "" {
		return settings.Fault("agent.use", "no_agent", fmt.Sprintf("the agent %q is not on PATH", use), "install it and log in, or choose another under [agent]")
	}
	commands := map[string]string{"agent.command": settings.Agent.Command}
	// What a setup command installs cannot be known beforehand; the baseline run shows it.
	if settings.Workspace.Setup == "" {
		maps.Copy(commands, settings.GateCommands())
	}
	for _, key := range slices.Sorted(maps.Keys(commands)) {
		if missing := missingProgram(commands[key], view.Files); missing != "" {
			return settings.Fault(key, "command_not_found", fmt.Sprintf("%s runs %s", key, missing), "correct the command, install the program, or commit the file")
		}
	}
	_, err := p.Repo.User(ctx)
	return err
}

var (
	shellBuiltins = []string{
		".", ":", "[", "cd", "command", "echo", "eval", "exec", "exit", "export", "false", "printf", "read", "set", "source",
		"test", "trap", "true", "ulimit", "umask", "unset", "wait",
	}
	interpreters = []string{"sh", "bash", "node", "python", "python3", "ruby", "perl"}
)

// missingProgram says what the first call of a command runs that is not there, or "". Later calls
// may depend on what earlier ones did.
func missingProgram(command string, committed document.Source) string {
	calls, _ := proc.Calls(command) // the settings were checked when they were read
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
