package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/author"
)

func (a *app) validateCommand() *cobra.Command {
	var request author.Checking
	validate := func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
		validation, found := author.Validate(ctx, p, request)
		return reply{findings: found, payload: asJSON(struct {
			Validation author.Validation `json:"validation"`
		}{validation}), text: func(out io.Writer) {
			for _, repair := range validation.Repairs {
				fmt.Fprintln(out, "Fixed:", finding.Plain(repair))
			}
			if validation.Passed {
				requirements := finding.Count(validation.Requirements, "requirement")
				fmt.Fprintf(out, "Valid: %s, %s.\n", requirements, finding.Count(validation.Features, "feature file"))
			}
		}}, nil
	}
	command := &cobra.Command{
		Use: "validate [FOLDER]", Short: "Check the settings and the requirements", Args: cobra.MaximumNArgs(1),
		Run: func(command *cobra.Command, args []string) {
			a.handle(command.Context(), append(args, a.dir)[0], nil, validate)
		},
	}
	command.Flags().BoolVar(&request.StrictTDD, "strict-tdd", false,
		"also ask that rows beyond Draft name their test, and that every id in spec.md has a row")
	command.Flags().BoolVar(&request.AgainstLock, "against-lock", false,
		"also ask that every requirement of the installed packs has its row")
	command.Flags().BoolVar(&request.Fix, "fix", false, "first make the repairs that take no judgement")
	return command
}
