package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/query"
	"sluice/internal/setup"
)

func (a *app) initCommand() *cobra.Command {
	var overrides config.Overrides
	command := &cobra.Command{
		Use: "init", Short: "Detect the agent and the test command, and commit sluice.toml", Args: cobra.NoArgs,
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			dir, err := os.Getwd()
			if err != nil {
				return reply{}, err
			}
			outcome, err := setup.Init(ctx, p, dir, overrides)
			return reply{payload: asJSON(outcome), findings: outcome.Findings, text: func(out io.Writer) {
				if len(outcome.Written) > 0 {
					fmt.Fprintf(out, "Wrote and committed %s.\nAgent: %s\n", strings.Join(outcome.Written, ", "), outcome.Agent)
					if len(outcome.Stacks) > 0 {
						fmt.Fprintf(out, "Stack: %s\n", strings.Join(outcome.Stacks, ", "))
					}
					for _, trial := range outcome.Trials {
						fmt.Fprintf(out, "Tests: %s\n", trial)
					}
				}
				if err == nil {
					fmt.Fprintf(out, "Next: %s\n", outcome.NextCommand)
				}
			}}, err
		}),
	}
	addAgentFlag(command.Flags(), &overrides)
	addTestFlag(command.Flags(), &overrides)
	return command
}

func (a *app) validateCommand() *cobra.Command {
	var strictTDD bool
	validate := func(_ context.Context, p *project.Project, _ []string) (reply, error) {
		validation, found := query.Validate(p, strictTDD)
		return reply{findings: found, payload: asJSON(struct {
			Validation query.Validation `json:"validation"`
		}{validation}), text: func(out io.Writer) {
			if validation.Passed {
				fmt.Fprintf(out, "Valid: %s, %s.\n", finding.Count(validation.Requirements, "requirement"), finding.Count(validation.Features, "feature file"))
			}
		}}, nil
	}
	command := &cobra.Command{
		Use: "validate [FOLDER]", Short: "Check the settings and the requirements", Args: cobra.MaximumNArgs(1),
		Run: func(command *cobra.Command, args []string) {
			a.handle(command.Context(), append(args, ".")[0], nil, validate)
		},
	}
	command.Flags().BoolVar(&strictTDD, "strict-tdd", false, "also ask that rows beyond Draft name their test, and that every id in spec.md has a row")
	return command
}
