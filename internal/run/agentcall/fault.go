package agentcall

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/run/job"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// SharedFault returns the error after a call that no other call would survive either, or nil.
func SharedFault(ctx context.Context, p *project.Project, settings *config.Settings, result job.Result) error {
	said, advice := finding.Line(result.Message, 300), result.Advice(p.Repo)
	switch result.Class {
	case job.Interrupted:
		return cmp.Or(ctx.Err(), document.NeedRoom(p.Store.Dir, workspace.Home()))
	case job.BadLogin:
		message := fmt.Sprintf("%s is not logged in: %s", result.Agent, said)
		return finding.Usage("agent_login", message, "log in to it, then run again; no attempt was spent")
	case job.SetupFailed:
		message := said + ": " + finding.Line(finding.Tail(result.Text, 400), 420)
		fix := cmp.Or(advice, "make it work in a fresh clone")
		return settings.Fault("workspace.setup", "setup_failed", message, fix)
	case job.Broken:
		fix := cmp.Or(advice, "check that it works in a terminal, then run again; no attempt was spent")
		return settings.Fault("agent", "agent_broken", "the agent could not run: "+said, fix)
	default:
		return nil
	}
}

// CutOff reports whether a call ended through no fault of the agent, which costs no attempt.
func CutOff(result job.Result) bool {
	return result.Class != "" && result.Class != job.Failed && result.Class != job.TimedOut
}
