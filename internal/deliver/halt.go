package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/record"
	"sluice/internal/workspace"
)

// haltError stops the run although nothing is wrong with its settings.
type haltError struct{ error }

func (e haltError) Unwrap() error { return e.error }

// halts reports whether every other change would meet an error too.
func halts(err error) bool {
	_, halt := errors.AsType[haltError](err)
	return halt || document.NoRoom(err) || slices.ContainsFunc(finding.From(err), func(f finding.Finding) bool { return f.Usage || f.Code == "disk_full" })
}

// stopping reports whether the run takes no further steps. Those under way finish.
func (c *conductor) stopping() bool {
	select {
	case <-c.halted:
		return true
	default:
		return false
	}
}

// streak counts the changes in a row that stopped for the same reason.
type streak struct {
	reason string
	ids    []string
}

// add returns the error that ends the run when a change is the third. A fault that three share is
// most likely the set-up's, and the rest would be paid for in vain.
func (s *streak) add(change *record.Change) error {
	const tooMany = 3
	if change.Proved() {
		*s = streak{}
	}
	holds := change.Holds()
	if len(holds) == 0 || holds[0].Kind != record.Limit && holds[0].Kind != record.BrokenBase {
		return nil
	}
	reason := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(holds[0].Reason, change.ID, ""))
	if reason != s.reason {
		*s = streak{reason: reason}
	}
	if s.ids = append(s.ids, change.ID); len(s.ids) != tooMany {
		return nil
	}
	return finding.New("same_failure", fmt.Sprintf("no further change was started, as %s stopped for the same reason: %s", strings.Join(s.ids, ", "), holds[0].Reason),
		"see `sluice inbox "+change.ID+"`, remove the cause, then `sluice run --retry`; or `sluice run` to go on with the rest")
}

// haltFor returns the error that stops the run after a call that no other would survive either.
func haltFor(ctx context.Context, p *project.Project, s prompt.Subject, result job.Result) error {
	said, advice := finding.Line(result.Message, 300), result.Advice(p.Repo)
	switch result.Class {
	case job.Interrupted:
		return cmp.Or(ctx.Err(), document.NeedRoom(p.Store.Dir, workspace.Home()))
	case job.BadLogin:
		return finding.Usage("agent_login", fmt.Sprintf("%s is not logged in: %s", result.Agent, said), "log in to it, then run again; no attempt was spent")
	case job.SetupFailed:
		return s.Settings.Fault("workspace.setup", "setup_failed", said+": "+finding.Line(finding.Tail(result.Text, 400), 420), cmp.Or(advice, "make it work in a fresh clone"))
	case job.Broken:
		return s.Settings.Fault("agent", "agent_broken", "the agent could not run: "+said, cmp.Or(advice, "check that it works in a terminal, then run again; no attempt was spent"))
	case job.Failed, job.TimedOut, job.UsageLimit, job.Unavailable, job.SessionGone, job.OverBudget:
	}
	return nil
}
