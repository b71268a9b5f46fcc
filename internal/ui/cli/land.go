package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/land"
	"sluice/internal/work/query"
)

func (a *app) landCommand() *cobra.Command {
	var request land.Request
	var pr bool
	command := &cobra.Command{
		Use: "land [ID...]", Short: "Merge all that is ready, or the changes named, if the result passes",
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.IDs = args
			if pr {
				return pullRequests(ctx, p, request)
			}
			outcome, err := land.Land(ctx, p, request)
			payload := asJSON(results{query.Results(outcome.Changes)})
			return reply{payload: payload, findings: outcome.Findings, text: func(out io.Writer) {
				for _, c := range outcome.Changes {
					if c.State == change.Landed {
						fmt.Fprintf(out, "Landed on %s: %s  %s\n", c.Target, c.ID, finding.Line(c.Title, 72))
					}
				}
				if err == nil && len(outcome.Changes) == 0 {
					fmt.Fprintln(out, "Nothing is ready to land.")
				}
			}}, err
		}),
	}
	command.Flags().StringVar(&request.Branch, "base-branch", "",
		"land what was built for this `branch`, or the named changes on it")
	command.Flags().BoolVar(&request.IgnoreClaims, "ignore-claims", false,
		"land also in files that somebody has claimed on the board")
	command.Flags().BoolVar(&pr, "pr", false,
		"push each change and open a pull request through gh, in place of merging")
	return command
}

func pullRequests(ctx context.Context, p *project.Project, request land.Request) (reply, error) {
	opened, found, err := land.OpenPullRequests(ctx, p, request)
	if err != nil {
		return reply{}, err
	}
	return reply{findings: found, payload: asJSON(struct {
		PullRequests []land.PullRequest `json:"pullRequests"`
	}{opened}), text: func(out io.Writer) {
		for _, pr := range opened {
			fmt.Fprintf(out, "%s  %s\n", pr.ID, pr.URL)
		}
		if len(opened)+len(found) == 0 {
			fmt.Fprintln(out, "Nothing is ready to land.")
		}
	}}, nil
}
