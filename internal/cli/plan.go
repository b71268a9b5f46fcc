package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/query"
	"sluice/internal/record"
	"sluice/internal/spec"
)

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{Use: "plan [ID...]", Short: "Show what run would do with the same arguments"}
	flags := addRunFlags(command)
	command.Run = a.inProject(func(_ context.Context, p *project.Project, args []string) (reply, error) {
		request, err := flags.with(args)
		if err != nil {
			return reply{}, err
		}
		plan, found, err := query.ShowPlan(p, request.Selection, request.Options.Overrides, request.Retry)
		if err != nil {
			return reply{}, err
		}
		return reply{payload: asJSON(plan), findings: found, text: func(out io.Writer) { writePlan(out, plan) }}, nil
	})
	return command
}

func writePlan(out io.Writer, plan *query.Plan) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, c := range plan.Changes {
		what := "build"
		switch {
		case c.Skip != "":
			what = "skip: " + c.Skip
		case c.State == record.Building:
			what = "resume"
		case len(c.After) > 0:
			what += " after " + finding.Some(c.After, 3)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.ID, c.Category, c.Color, what, finding.Line(c.Title, 72))
	}
	_ = table.Flush() // out reports its own errors
	if most := plan.Ceiling; most.Tasks > 0 {
		fmt.Fprintf(out, "Ceiling: %s, $%.2f, %g million uncached tokens.\n", finding.Count(most.BuilderCalls, "builder attempt"), most.USD, float64(most.Tokens)/1e6)
	}
	switch {
	case plan.Total > 0:
		fmt.Fprintf(out, "%d of %s pending.\n", plan.Pending, finding.Count(plan.Total, "requirement"))
	case len(plan.Changes) == 0:
		fmt.Fprintf(out, "No requirements. Describe one under a heading such as \"## REQ-001 — Title\" in %s, or: sluice run --ask \"what to do\"\n", spec.TextFile)
	}
}

func (a *app) promptCommand() *cobra.Command {
	command := &cobra.Command{Use: "prompt ID", Short: "Print exactly what the builder would be told"}
	flags := addRunFlags(command)
	command.Run = a.inProject(func(_ context.Context, p *project.Project, args []string) (reply, error) {
		request, err := flags.with(args)
		if err == nil && request.Ask == "" && len(request.IDs) != 1 {
			err = finding.Usage("usage", "prompt takes one id, or --ask", "sluice prompt REQ-001")
		}
		if err != nil {
			return reply{}, err
		}
		text, err := query.Prompt(p, request.Selection, request.Options.Overrides)
		if err != nil {
			return reply{}, err
		}
		return reply{text: func(out io.Writer) { fmt.Fprint(out, text) }, payload: asJSON(struct {
			Prompt string `json:"prompt"`
		}{text})}, nil
	})
	return command
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show where the requirements and the changes stand", Args: cobra.NoArgs,
		Run: a.inProject(func(_ context.Context, p *project.Project, _ []string) (reply, error) {
			status, found, err := query.ShowStatus(p)
			if err != nil {
				return reply{}, err
			}
			return reply{payload: asJSON(status), findings: found, text: func(out io.Writer) { writeStatus(out, status) }}, nil
		}),
	}
}

func writeStatus(out io.Writer, status *query.Status) {
	counts := []string{fmt.Sprintf("%d done", status.Total-status.Pending), fmt.Sprintf("%d pending", status.Pending)}
	if stale := status.Counts[spec.Stale]; stale > 0 {
		counts = append(counts, fmt.Sprintf("%d of those stale", stale))
	}
	fmt.Fprintf(out, "%s: %s.\n", finding.Count(status.Total, "requirement"), strings.Join(counts, ", "))
	writeDigest(out, status.Results)
	if status.NextCommand != "" {
		fmt.Fprintf(out, "Next: %s\n", status.NextCommand)
	}
}
