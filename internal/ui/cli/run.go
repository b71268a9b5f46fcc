package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
	"sluice/internal/ui/live"
	"sluice/internal/work/deliver"
	"sluice/internal/work/land"
	"sluice/internal/work/query"
)

// results is the payload of the commands that move changes.
type results struct {
	Results []query.Result `json:"results"`
}

// watcher shows a run, and keeps its notices for the reply.
type watcher struct {
	*live.View
	mu      sync.Mutex
	notices finding.List
}

func (w *watcher) Notice(f finding.Finding) {
	w.View.Notice(f)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notices = append(w.notices, f)
}

// watch shows a run as it goes, after some findings from before it.
func (a *app) watch(
	ctx context.Context, p *project.Project, request deliver.Request, found finding.List,
) (deliver.Outcome, reply, error) {
	w := &watcher{View: live.New(a.stderr, wordFinding)}
	for _, f := range found {
		w.Notice(f)
	}
	outcome, err := deliver.Run(ctx, p, request, w)
	w.Close()
	return outcome, reply{findings: w.notices, told: len(w.notices), incomplete: !outcome.Complete}, err
}

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run [ID... | PLAN]", Short: "Build and prove every pending requirement, those named, or a plan",
		Long: "Run has agents build every pending requirement, those named, or a plan file or folder, and proves\n" +
			"the work. Each change stops at ready, on the branch harness/ID. Running it again resumes.",
		Example: "  sluice run\n  sluice run REQ-004 --land\n  sluice run specs/001-export/tasks.md\n" +
			"  sluice run --ask \"Fix the typo in the README\"\n  sluice run --retry REQ-004",
	}
	flags := addRunFlags(command)
	var dryRun, keepWorktrees, fleet bool
	publish := &flags.request.Options.Publish
	command.Flags().BoolVar(&flags.request.Force, "force", false,
		"build again from nothing; the earlier work stays on a branch kept/ID-COMMIT")
	command.Flags().BoolVar(&flags.request.AdoptBranch, "adopt-branch", false,
		"take up a branch harness/ID that Sluice did not make")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the builders' prompts, and do nothing")
	command.Flags().BoolVar(&fleet, "fleet", false, "send the jobs to the workers of sluice-fleet")
	command.Flags().BoolVar(&publish.Push, "push", false, "push the branch of each change that is ready")
	command.Flags().StringVar(&publish.Remote, "remote", "", "the `remote` to push to (default origin)")
	command.Flags().StringVar(&publish.PRCommand, "pr-cmd", "",
		"a `command` that opens a pull request after the push; it may use {branch} and {req}")
	command.Flags().BoolVar(&keepWorktrees, "keep-worktrees", false, "has no effect, as all work is kept on its branch")
	command.Run = a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
		request, err := flags.with(args)
		if err != nil {
			return reply{}, err
		}
		if dryRun {
			return showPrompts(ctx, p, request)
		}
		if fleet {
			request.Fleet, err = a.joinFleet()
			if err != nil {
				return reply{}, err
			}
		}
		found := flags.reviewed(ctx, p, request)
		if keepWorktrees {
			const message = "--keep-worktrees has no effect: workspaces are reused, " +
				"and failed work too is kept on its branch"
			const fix = "to look at it: git worktree add ../ID harness/ID"
			found = append(found, finding.Note("no_worktrees", message, fix))
		}
		if found.Failed() {
			return reply{findings: found}, nil
		}
		outcome, r, err := a.watch(ctx, p, request, found)
		if flags.land && ctx.Err() == nil {
			r.findings = append(r.findings, landReady(ctx, p, outcome.Changes)...)
		}
		if ctx.Err() == nil {
			r.findings = append(r.findings, land.PublishAfterRun(ctx, p, outcome.Changes, request.Options.Overrides)...)
		}
		summary := query.Results(outcome.Changes)
		r.payload, r.text = asJSON(results{summary}), func(out io.Writer) {
			if err == nil && len(summary) == 0 {
				fmt.Fprintln(out, "Nothing is pending.")
			}
			started := func(r query.Result) bool { return r.State != change.Draft }
			// A run that could not start has only its error to tell.
			if err == nil || slices.ContainsFunc(summary, started) {
				if len(summary) == 1 && outcome.Changes[0].Recipe.Competing {
					fmt.Fprint(out, "\n"+inbox.Comparison(outcome.Changes[0]))
				}
				writeDigest(out, summary)
			}
		}
		return r, err
	})
	return command
}

func showPrompts(ctx context.Context, p *project.Project, request deliver.Request) (reply, error) {
	briefings, found, err := deliver.DryRun(ctx, p, request)
	if err != nil {
		return reply{findings: found}, err
	}
	return reply{findings: found, payload: asJSON(struct {
		Prompts []deliver.Briefing `json:"prompts"`
	}{briefings}), text: func(out io.Writer) {
		for _, b := range briefings {
			fmt.Fprintf(out, "==> %s <==\n%s\n", b.Task, finding.Plain(b.Prompt))
		}
		if len(briefings) == 0 {
			fmt.Fprintln(out, "No builder would be called.")
		}
	}}, nil
}

// landReady lands the ready ones among changes, and puts their new records in their places.
func landReady(ctx context.Context, p *project.Project, changes []*change.Change) finding.List {
	var request land.Request
	for _, c := range changes {
		if c.State == change.Ready {
			request.IDs = append(request.IDs, c.ID)
		}
	}
	if len(request.IDs) == 0 {
		return nil
	}
	outcome, err := land.Land(ctx, p, request)
	for _, c := range outcome.Changes {
		changes[slices.IndexFunc(changes, func(old *change.Change) bool { return old.ID == c.ID })] = c
	}
	return append(outcome.Findings, finding.From(err)...)
}
