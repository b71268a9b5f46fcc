package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/query"
)

func (a *app) promptCommand() *cobra.Command {
	command := &cobra.Command{Use: "prompt ID | PLAN [TASK]", Short: "Print exactly what the builder would be told"}
	flags := addRunFlags(command)
	command.Run = a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
		task := ""
		if len(args) == 2 {
			args, task = args[:1], args[1]
		}
		request, err := flags.with(args)
		if err == nil && request.Ask == "" && request.Plan == "" && len(request.IDs) != 1 {
			err = finding.Usage("usage", "prompt takes one id, or --ask", "sluice prompt REQ-001")
		}
		if err != nil {
			return reply{}, err
		}
		text, err := query.Prompt(ctx, p, request.Selection, task, request.Options.Overrides)
		if err != nil {
			return reply{}, err
		}
		return reply{text: func(out io.Writer) { fmt.Fprint(out, text) }, payload: asJSON(struct {
			Prompt string `json:"prompt"`
		}{text})}, nil
	})
	return command
}
