package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"sluice/internal/base/finding"
	"sluice/internal/work/report"
)

func writeFullReport(out io.Writer, r *fullReport, top int) {
	top = cmp.Or(top, 20)
	if im := r.Imported; im != nil {
		fmt.Fprintf(out,
			"Imported %s from %s: %d had grown, %d were in the log already, "+
				"%d are of sessions that Sluice or gdd started.\n\n",
			finding.Count(im.Added, "new request"), finding.Count(im.Files, "transcript"), im.Grown, im.Known, im.Own)
	}
	if r.Lines == 0 {
		fmt.Fprintln(out, "Nothing in the log to report on.")
	} else {
		writeCostTable(out, &r.Report, top)
		writeFlow(out, &r.Report)
	}
	if len(r.Recurring) > 0 {
		fmt.Fprintln(out, "\nWhat keeps going wrong")
	}
	for _, trouble := range firstFew(r.Recurring, top) {
		fmt.Fprintf(out, "  %-7s in %d changes: %s (such as %s)\n", trouble.Kind, trouble.Changes,
			finding.Line(trouble.Text, 120), finding.Line(strings.Join(trouble.Examples[:2], ", "), 80))
	}
	if more := len(r.Recurring) - top; more > 0 {
		fmt.Fprintf(out, "  and %d more; see --top\n", more)
	}
	for _, lesson := range r.Learn {
		fmt.Fprintf(out, "\n[learn] %s %s\n", finding.Line(lesson.Name, 60), finding.Line(lesson.Outcome, 200))
		for line := range strings.Lines(finding.Plain(lesson.Output)) {
			fmt.Fprintln(out, " ", strings.TrimRight(line, "\n"))
		}
	}
}

func writeCostTable(out io.Writer, r *report.Report, top int) {
	measure, amount := barMeasure(r.Total)
	rows, names := firstFew(r.Rows, top), len(r.By)
	var longest float64
	for _, row := range rows {
		longest = max(longest, amount(row.Totals))
	}
	figures := func(t report.Totals) []string {
		return []string{
			fmt.Sprint(t.Calls), t.Cost(), shortCount(t.TokensIn), shortCount(t.TokensCache), shortCount(t.TokensOut),
			shortTime(t.Seconds),
		}
	}
	var header []string
	for _, d := range r.By {
		header = append(header, strings.ToUpper(string(d)))
	}
	table := [][]string{append(header, "CALLS", "COST", "IN", "CACHED", "OUT", "TIME", measure)}
	for _, row := range rows {
		var cells []string
		for _, d := range r.By {
			cells = append(cells, finding.Line(row.Name(d), 40))
		}
		table = append(table, append(append(cells, figures(row.Totals)...), smallBar(amount(row.Totals), longest)))
	}
	total := append(make([]string, names), figures(r.Total)...)
	total[0] = "total"
	writeColumns(out, append(table, append(total, "")), names)
	if more := len(r.Rows) - len(rows); more > 0 {
		fmt.Fprintf(out, "The total includes %s; see --top.\n", finding.Count(more, "more row"))
	}
	if r.Total.Unpriced > 0 {
		fmt.Fprintf(out, "The cost of %s is unknown.\n", finding.Count(r.Total.Unpriced, "call"))
	}
}

// barMeasure picks what the bars show. Cost would mislead where some of it is unknown.
func barMeasure(total report.Totals) (string, func(report.Totals) float64) {
	switch {
	case total.Unpriced == 0 && total.CostUSD.Value > 0:
		return "by cost", func(t report.Totals) float64 { return t.CostUSD.Value }
	case total.TokensIn+total.TokensOut > 0:
		return "by tokens", func(t report.Totals) float64 { return float64(t.TokensIn + t.TokensOut) }
	}
	return "by time", func(t report.Totals) float64 { return t.Seconds }
}

// writeColumns aligns the first few columns to the left and the others to the right, but for the last.
func writeColumns(out io.Writer, table [][]string, left int) {
	widths := make([]int, len(table[0])-1)
	for _, cells := range table {
		for i := range widths {
			widths[i] = max(widths[i], utf8.RuneCountInString(cells[i]))
		}
	}
	for _, cells := range table {
		var line strings.Builder
		for i, width := range widths {
			if i < left {
				width = -width
			}
			fmt.Fprintf(&line, "%*s  ", width, cells[i])
		}
		fmt.Fprintln(out, strings.TrimRight(line.String()+cells[len(widths)], " "))
	}
}

func writeFlow(out io.Writer, r *report.Report) {
	line := func(label string, figure report.Figure, text, otherwise string) {
		if !figure.Known {
			text = "unknown, as " + otherwise
		}
		fmt.Fprintf(out, "%-14s %s\n", label, text)
	}
	percent := func(f report.Figure) string { return fmt.Sprintf("%.0f%%", 100*f.Value) }
	spread := func(s report.Spread) string {
		return fmt.Sprintf("median %s, 90%% within %s (%s)", shortTime(s.Median.Value), shortTime(s.P90.Value),
			finding.Count(s.Changes, "change"))
	}
	fmt.Fprintln(out)
	t, first, releases := r.Time, r.FirstAttempt, r.Releases
	line("Working", t.WorkingShare,
		fmt.Sprintf("%s, %s of the time of %s; %s on the clock", shortTime(t.Working), percent(t.WorkingShare),
			finding.Count(r.Changes, "change"), shortTime(t.Clock)), "no time has passed in a change")
	if len(t.LongestWaits) > 0 {
		longest := t.LongestWaits[0]
		line("Waiting", t.WorkingShare,
			fmt.Sprintf("%s, of which %s for a person; longest %s, %s", shortTime(t.Waiting), shortTime(t.ForPerson),
				finding.Line(longest.Change, 40), shortTime(longest.Seconds)), "")
	}
	line("First attempt", first.Rate, fmt.Sprintf("%s passed (%d of %d)", percent(first.Rate), first.Passed, first.Of),
		"no change has been judged")
	line("Lead time", r.LeadTime.Median, spread(r.LeadTime), "no change has landed")
	if r.ReleaseTime.Changes > 0 {
		line("To release", r.ReleaseTime.Median, spread(r.ReleaseTime), "")
	}
	line("Failure rate", releases.FailureRate,
		fmt.Sprintf("%s (%d of %s)", percent(releases.FailureRate), releases.Failures,
			finding.Count(releases.Promotions, "promotion")), "nothing was promoted")
}

func smallBar(amount, longest float64) string {
	if amount <= 0 {
		return ""
	}
	const width = 12
	eighths := max(int(math.Round(amount/longest*width*8)), 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func shortCount(n int64) string {
	switch {
	case n >= 999_950_000:
		return fmt.Sprintf("%.1fG", float64(n)/1e9)
	case n >= 999_950:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

func shortTime(seconds float64) string {
	switch whole := int64(math.Round(seconds)); {
	case whole >= 3600:
		return fmt.Sprintf("%dh%02dm", whole/3600, whole%3600/60)
	case whole >= 60:
		return fmt.Sprintf("%dm%02ds", whole/60, whole%60)
	}
	return fmt.Sprintf("%.1fs", seconds)
}
