package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/query"
)

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{Use: "plan [ID... | PLAN]", Short: "Show what run would do with the same arguments"}
	flags := addRunFlags(command)
	command.Run = a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
		request, err := flags.with(args)
		if err != nil {
			return reply{}, err
		}
		if request.Plan != "" {
			shown, found, err := query.ShowPlanFile(p, request.Selection, request.Options)
			if err != nil {
				return reply{}, err
			}
			if !found.Failed() {
				found = append(found, flags.reviewed(ctx, p, request)...)
			}
			text := func(out io.Writer) { writePlanFile(out, shown) }
			return reply{payload: asJSON(shown), findings: found, text: text}, nil
		}
		plan, found, err := query.ShowPlan(ctx, p, request.Selection, request.Options, request.Retry)
		if err != nil {
			return reply{}, err
		}
		rest := *plan
		rest.Requirements, rest.Changes = nil, nil
		payload := withList("requirements", plan.Requirements, withList("changes", plan.Changes, asJSON(rest)))
		return reply{payload: payload, findings: found, text: func(out io.Writer) { writePlan(out, plan) }}, nil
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
		case c.State == change.Building:
			what = "resume"
		case len(c.After) > 0:
			what += " after " + finding.Some(c.After, 3)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.ID, c.Category, c.Color, what, finding.Line(c.Title, 72))
	}
	_ = table.Flush() // out reports its own errors
	said := map[string]bool{}
	for _, c := range plan.Changes {
		line := fmt.Sprintf("%s, as %s. Stops: %s.\n", c.Color, finding.Line(c.Why, 200), c.Stops)
		if c.Color == risk.Red {
			line = c.ID + " is " + line
		}
		if !said[line] && c.Skip == "" {
			said[line] = true
			fmt.Fprint(out, strings.ToUpper(line[:1])+line[1:])
		}
	}
	writeCeiling(out, plan.Ceiling)
	switch {
	case plan.Total > 0:
		fmt.Fprintf(out, "%d of %s pending.\n", plan.Pending, finding.Count(plan.Total, "requirement"))
	case len(plan.Changes) == 0:
		fmt.Fprintf(out, "No requirements. Describe one under a heading such as \"## REQ-001 — Title\" in %s, "+
			"or: sluice run --ask \"what to do\"\n", spec.TextFile)
	}
}

func writeCeiling(out io.Writer, most query.Ceiling) {
	if most.Tasks > 0 {
		attempts := finding.Count(most.BuilderCalls, "builder attempt")
		millions := float64(most.Tokens) / 1e6
		fmt.Fprintf(out, "Ceiling: %s, $%.2f, %g million uncached tokens.\n", attempts, most.USD, millions)
		if !most.Metered {
			fmt.Fprintln(out, "A command agent reports neither cost nor tokens, so only its attempts are held to that.")
		}
	}
}

func writePlanFile(out io.Writer, plan *query.PlanFile) {
	tasks := finding.Count(len(plan.Tasks), "task")
	fmt.Fprintf(out, "%s (%s format): %d of %s to do.\n", plan.Title, plan.Format, plan.Pending, tasks)
	commands := func(indent string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(out, "%s$ %s\n", indent, strings.ReplaceAll(finding.Plain(line), "\n", "\n"+indent+"  "))
		}
	}
	for i, wave := range plan.Waves {
		fmt.Fprintf(out, "\nWave %d", i+1)
		if len(wave) > 1 {
			fmt.Fprint(out, ", side by side")
		}
		fmt.Fprintln(out)
		for _, d := range wave {
			var notes []string
			if d.Manual {
				notes = append(notes, "for you")
			}
			if d.Tasks > 1 {
				notes = append(notes, finding.Count(d.Tasks, "task"))
			}
			if len(d.After) > 0 {
				notes = append(notes, "after "+finding.Some(d.After, 4))
			}
			line := "  " + d.ID + "  " + finding.Line(d.Title, 80)
			if len(notes) > 0 {
				line += "  (" + strings.Join(notes, "; ") + ")"
			}
			fmt.Fprintln(out, line)
			commands("      ", d.Verify)
		}
	}
	if plan.Ceiling.Tasks == 0 {
		return
	}
	fmt.Fprintln(out, "\nThe gates run:")
	commands("  ", plan.Commands)
	if len(plan.Verify) > 0 {
		fmt.Fprintln(out, "The finished branch must also pass:")
		commands("  ", plan.Verify)
	}
	calls := finding.Count(plan.Calls.Builders+plan.Calls.Reviewers, "agent call")
	fmt.Fprintf(out, "\nAs the %s change %s, it takes %s if nothing is sent back: %d to build and %d to review.\n",
		plan.Color, plan.ID, calls, plan.Calls.Builders, plan.Calls.Reviewers)
	why := finding.Line(plan.Why, 200)
	fmt.Fprintf(out, "It is %s, as %s. Stops besides its tasks for you: %s.\n", plan.Color, why, plan.Stops)
	writeCeiling(out, plan.Ceiling)
}
