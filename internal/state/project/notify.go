package project

import (
	"context"
	"os"
	"slices"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
)

// Notify runs the user's command for when something needs a person. It runs none of an agent's code, so
// it is not confined.
func (p *Project) Notify(command, id, state, message string) error {
	const patience = 30 * time.Second
	if command == "" {
		return nil
	}
	message = finding.Plain(message) // the command may well show it on a terminal
	message = p.Repo.Secrets.RedactOutput(message)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	argv, env, err := shell.Shell("exec >/dev/null 2>&1; "+command, shell.Values{"message": {message}})
	if err == nil {
		news := []string{"SLUICE_CHANGE=" + id, "SLUICE_STATE=" + state, "SLUICE_MESSAGE=" + message}
		env = slices.Concat(os.Environ(), env, news)
		_, err = proc.Cmd{Argv: argv, Dir: p.Root, Env: env}.Output(ctx)
	}
	if err != nil {
		return finding.Warn("notify_failed", "the notify command failed: "+err.Error(), "try it in a terminal")
	}
	return nil
}
