package cli

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"

	"sluice/internal/base/finding"
	"sluice/internal/work/report"
)

func writeReportCSV(out io.Writer, by []report.Dimension, rows []*report.Row) {
	w := csv.NewWriter(out)
	defer w.Flush()
	var header []string
	for _, d := range by {
		header = append(header, string(d))
	}
	// The caller's buffer keeps a failed write, and reports it.
	_ = w.Write(append(header, "calls", "unpriced_calls", "cost_usd", "tokens_in", "tokens_cache",
		"tokens_out", "seconds"))
	whole := func(n int64) string { return strconv.FormatInt(n, 10) }
	decimal := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	for _, row := range rows {
		var cells []string
		for _, d := range by {
			cells = append(cells, inertCell(row.Name(d)))
		}
		cost := ""
		if row.CostUSD.Known {
			cost = decimal(row.CostUSD.Value)
		}
		cells = append(cells, whole(int64(row.Calls)), whole(int64(row.Unpriced)), cost)
		cells = append(cells, whole(row.TokensIn), whole(row.TokensCache), whole(row.TokensOut), decimal(row.Seconds))
		_ = w.Write(cells)
	}
}

// inertCell keeps a spreadsheet from taking a name for a formula, also where it splits at semicolons.
func inertCell(name string) string {
	if name == report.None {
		return ""
	}
	parts := strings.Split(finding.Line(name, len(name)), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeftFunc(part, func(r rune) bool { return r == '"' || unicode.IsSpace(r) }),
			"=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
