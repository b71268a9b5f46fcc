package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/deliver"
	"sluice/internal/work/query"
)

func (a *app) proposeCommand() *cobra.Command {
	var request deliver.Request
	command := &cobra.Command{
		Use: "propose GOAL", Short: "Have a planner draft requirements, scenarios and a plan, for you to approve",
		Args:    cobra.MinimumNArgs(1),
		Example: `  sluice propose "Export a tab as CSV"`,
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.Goal = strings.TrimSpace(strings.Join(args, " "))
			if request.Goal == "" {
				return reply{}, finding.Usage("usage", "the goal is empty", `sluice propose "Export a tab as CSV"`)
			}
			outcome, r, err := a.watch(ctx, p, request, nil)
			if err != nil {
				return r, err
			}
			drafts, err := query.Drafts(ctx, p, outcome.Changes[0])
			summary := query.Results(outcome.Changes)
			// Waiting for approval is what was asked for.
			r.incomplete = r.incomplete && drafts == ""
			r.payload, r.text = asJSON(struct {
				results
				Drafts string `json:"drafts"`
			}{results{summary}, drafts}), func(out io.Writer) {
				fmt.Fprintln(out, finding.Plain(drafts))
				writeDigest(out, summary)
			}
			return r, err
		}),
	}
	addAgentFlag(command.Flags(), &request.Options.Overrides)
	addTimeoutFlag(command.Flags(), &request.Options.Overrides)
	return command
}
