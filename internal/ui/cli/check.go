package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
	"sluice/internal/work/check"
)

func (a *app) checkCommand() *cobra.Command {
	var request check.Request
	command := &cobra.Command{
		Use: "check [ID]", Short: "Run the proof on the files as they are, committed or not",
		Args: cobra.MaximumNArgs(1),
		Long: "Check runs the merge gate on the current files against the main branch, in a clean room. With an id,\n" +
			"the work is held to that requirement. It changes and records nothing.",
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.ID, request.Task = append(args, "")[0], os.Getenv("SLUICE_TASK")
			report, notes, err := check.Run(ctx, p, request)
			if err != nil {
				return reply{}, err
			}
			r := reply{text: func(out io.Writer) { writeReport(out, report, notes.Failed()) }, payload: asJSON(struct {
				Gate *proof.Report `json:"gate"`
			}{report})}
			for _, failure := range report.Failures {
				r.findings = append(r.findings, finding.New(string(failure.Rule), failure.Message, failure.Fix))
			}
			r.told, r.findings = len(r.findings), append(r.findings, notes...)
			return r, nil
		}),
	}
	command.Flags().StringVar(&request.Base, "base", "",
		"compare with this `revision` as CI should, and prove the branch's proofs again")
	command.Flags().StringArrayVar(&request.Waive, "waive", nil,
		"excuse this `test` from Kept, or \"old tests\", \"gained\" or \"caught\"")
	command.Flags().StringArrayVar(&request.Covers, "covers", nil,
		"take a test for a scenario's, as a builder's `mapping` does: \"SCENARIO — TEST\"")
	command.Flags().StringArrayVar(&request.Allow, "allow", nil,
		"with --base, files that match this `glob` may change how the tests run")
	addTypeFlag(command.Flags(), &request.Type)
	addTestFlag(command.Flags(), &request.Overrides)
	addTimeoutFlag(command.Flags(), &request.Overrides)
	return command
}

func writeReport(out io.Writer, report *proof.Report, refuted bool) {
	line := func(format string, text string) { fmt.Fprintf(out, format, finding.Plain(text)) }
	if !report.OK {
		line("%s\n\n", report.Explain())
	}
	if names := report.Waivable(); len(names) > 0 {
		line("To excuse that in this check, pass --waive for each of: %s\n\n", finding.Some(names, 10))
	}
	for _, failure := range report.Failures {
		if failure.Private != "" {
			line("Hidden: %s\n\n", failure.Private)
		}
	}
	for _, rule := range report.Passed {
		line("ok       %s\n", string(rule))
	}
	for _, rule := range report.Skipped {
		line("skipped  %s\n", string(rule))
	}
	if len(report.Gained) > 0 {
		line("Gained: %s\n", finding.Some(report.Gained, 10))
	}
	for _, scenario := range proof.ScenarioLines(report.Scenarios, 50) {
		line("Scenario %s\n", scenario)
	}
	if report.OK {
		writeProbe(out, report)
	}
	for _, test := range report.Flaky {
		line("Flaky: %s\n", test)
	}
	for _, file := range report.Sensitive {
		line("Would need a person's approval: %s\n", file.Path+" ("+file.Why+")")
	}
	verdict := "fails"
	if report.OK && !refuted {
		verdict = "holds"
	}
	fmt.Fprintf(out, "The proof %s against %s, as a %s change.\n", verdict, report.Base.Short(), report.Color)
}

func writeProbe(out io.Writer, report *proof.Report) {
	lines := append([]string{"Evidence: " + report.Strength()}, report.Probe.Caveats()...)
	if report.Probe.Survived > 0 {
		lines = append(lines, "Faults that the tests miss:")
	}
	for _, line := range append(lines, report.Probe.ShowSurvivors()...) {
		fmt.Fprintln(out, finding.Plain(line))
	}
}
