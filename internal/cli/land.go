package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sluice/internal/finding"
	"sluice/internal/land"
	"sluice/internal/project"
	"sluice/internal/query"
	"sluice/internal/record"
)

func (a *app) landCommand() *cobra.Command {
	var request land.Request
	command := &cobra.Command{
		Use: "land [ID...]", Short: "Merge all that is ready, or the changes named, if the result passes",
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.IDs = args
			outcome, err := land.Land(ctx, p, request)
			return reply{payload: asJSON(results{query.Results(outcome.Changes)}), findings: outcome.Findings, text: func(out io.Writer) {
				for _, c := range outcome.Changes {
					if c.State == record.Landed {
						fmt.Fprintf(out, "Landed on %s: %s  %s\n", outcome.Branch, c.ID, finding.Line(c.Title, 72))
					}
				}
				if err == nil && len(outcome.Changes) == 0 {
					fmt.Fprintln(out, "Nothing is ready to land.")
				}
			}}, err
		}),
	}
	command.Flags().StringVar(&request.Branch, "base-branch", "", "the `branch` to land on (default: the one checked out)")
	return command
}
