package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/report"
)

type reportFlags struct {
	request    report.Request
	top        int
	folder     string
	imports    bool
	csv, learn bool
}

// fullReport is a report with what --import and --learn add to it.
type fullReport struct {
	report.Report
	Imported *report.Imported `json:"imported,omitempty"`
	Learn    []report.Lesson  `json:"learn,omitempty"`
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use: "report", Short: "Show what the work cost, how long it took and what keeps going wrong",
		Args:    cobra.NoArgs,
		Example: "  sluice report --by change,role --since 7d\n  sluice report --by model --csv >cost.csv",
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			f.csv = f.csv || a.format == "csv"
			switch {
			case f.csv && (a.json || f.learn):
				const message = "CSV holds only the table, and goes with neither --json nor --learn"
				return reply{}, finding.Usage("usage", message, "leave one of them out")
			case f.imports && len(f.request.Logs) > 0:
				const message = "--import adds to the project's own log, so --log cannot go with it"
				return reply{}, finding.Usage("usage", message, "run them one after the other")
			}
			return f.answer(ctx, p)
		}),
	}
	var by []string
	flags := command.Flags()
	flags.SortFlags = false
	const byUsage = "split by these `names`: change, role, model, gate, agent (default role)"
	flags.Func("by", byUsage, func(names string) (err error) {
		by = append(by, names)
		f.request.By, err = report.ParseDimensions(by)
		return err
	})
	flags.Func("since", "only from this `time` on: a date, or an age such as 36h or 7d", func(text string) (err error) {
		f.request.Since, err = report.ParseSince(text, time.Now())
		return err
	})
	flags.StringSliceVar(&f.request.Changes, "change", nil, "only the change or version with this `id`")
	flags.Var(count{&f.top}, "top", "show this many rows (default: 20 as text, all as JSON or CSV)")
	flags.BoolVar(&f.csv, "csv", false, "print the table as CSV")
	flags.StringArrayVar(&f.request.Logs, "log", nil, "read this `file` in place of the project's logs")
	flags.BoolVar(&f.learn, "learn", false, "also run the project's [learn] tools")
	const importUsage = "first add the usage in this `folder` of Claude Code transcripts to the log"
	flags.Func("import", importUsage, func(folder string) error {
		f.folder = folder
		f.imports = true
		return nil
	})
	return command
}

func (f *reportFlags) answer(ctx context.Context, p *project.Project) (r reply, err error) {
	var full fullReport
	if f.imports {
		full.Imported, r.findings, err = report.Import(ctx, p, f.folder)
		if err != nil {
			return r, err
		}
	}
	read, found, err := report.Read(ctx, p, f.request)
	r.findings = append(r.findings, found...)
	if err != nil {
		return r, err
	}
	full.Report = *read
	if f.learn {
		full.Learn, found, err = report.Learn(ctx, p)
		r.findings = append(r.findings, found...)
	}
	rest := full
	rest.Rows = nil
	rows := firstFew(full.Rows, f.top)
	r.payload = withList("rows", rows, asJSON(rest))
	r.text = func(out io.Writer) { writeFullReport(out, &full, f.top) }
	if f.csv {
		r.text = func(out io.Writer) { writeReportCSV(out, full.By, rows) }
	}
	return r, err
}

// firstFew returns at most that many items; 0 means all.
func firstFew[T any](items []T, most int) []T {
	if most == 0 {
		return items
	}
	return items[:min(most, len(items))]
}
