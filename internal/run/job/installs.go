package job

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/shell"
	"sluice/internal/base/stack"
	"sluice/internal/run/workspace"
)

// relocateInstalls loads each stack's code that points the user's editable installs at the workspace.
func (j *placedJob) relocateInstalls(program *proc.Program) error {
	for _, hook := range stack.StartupHooks() {
		if !j.HasFile(j.job.Commit, j.dir, hook.Manifests) {
			continue
		}
		dir, err := j.writeStartupHook(hook.File, hook.Content)
		if err != nil {
			return fmt.Errorf("point editable installs at the workspace: %w", err)
		}
		path := strings.TrimSuffix(dir+listSeparator+sandbox.Lookup(program.Env, hook.Variable), listSeparator)
		program.Env = append(program.Env,
			hook.Variable+"="+path,
			"SLUICE_STARTUP="+dir,
			"SLUICE_CHECKOUTS="+strings.Join(workspace.Checkouts(j.repo), listSeparator),
			"SLUICE_WORKSPACE="+j.Root,
		)
		// A command that sets the variable itself would drop the hook.
		if len(program.Argv) > 0 {
			script := &program.Argv[len(program.Argv)-1]
			*script = shell.PrefixAssignments(*script, hook.Variable, `"$SLUICE_STARTUP`+listSeparator+`"`)
		}
	}
	return nil
}

func (j *placedJob) writeStartupHook(name, content string) (dir string, err error) {
	dir = j.StartupDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
}
