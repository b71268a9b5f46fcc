package specops

import (
	"cmp"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

const matrixKind = "matrix"

// table is the matrix, or a table whose first column is ID.
type table struct {
	document.Span
	kind    string
	columns []string // folded
	head    string   // the header and the line below it
	rows    []*row
}

type row struct {
	document.Row
	doc   *document.Document
	table *table
	key   string
	start int
	// before holds the blank lines or comments above it, and after the rows that a merge adds.
	before, text, after string
}

// readTable returns nil for a table whose rows cannot be told apart.
func readTable(doc *document.Document, lines []document.Line, found document.Table) *table {
	t := &table{}
	for _, cell := range found.Header.Cells {
		t.columns = append(t.columns, columnName(cell.Text))
	}
	switch {
	case slices.Contains(t.columns, "requirement") && slices.Contains(t.columns, "scenario"):
		t.kind = matrixKind
	case len(t.columns) > 1 && t.columns[0] == "id":
		t.kind = t.columns[1]
	default:
		return nil
	}
	t.Span = document.Span{Start: lines[found.Header.Line-1].Start, End: lines[found.Header.Line+1].Start}
	t.head = doc.Text[t.Start:t.End]
	for _, line := range found.Rows {
		start := lines[line.Line-1].Start
		end := lines[line.Line].Start
		r := &row{Row: line, doc: doc, table: t, start: start, before: doc.Text[t.End:start], text: doc.Text[start:end]}
		r.key = bare(r.Text(0))
		if t.kind == matrixKind {
			r.key = rowKey(r.cell("scenario"), r.cell("requirement"), r.cell("feature"))
		}
		t.rows, t.End = append(t.rows, r), end
	}
	return t
}

// rowKey identifies a row of the matrix.
func rowKey(scenario, requirement, feature string) string {
	if key := bare(scenario); key != "" && key != "TBD" {
		return key
	}
	return strings.TrimSpace(bare(requirement) + " " + bare(feature))
}

func bare(cell string) string { return strings.ToUpper(strings.Trim(cell, "`*_-— \u00a0")) }

// columnName folds the spellings of a header into one.
func columnName(header string) string {
	name := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(header))
	return cmp.Or(map[string]string{
		"requirementid": "requirement", "scenarioid": "scenario", "featurefile": "feature",
		"technicalartifacts": "technicalartifact", "testartifacts": "testartifact",
	}[name], name, header)
}

// isProgress reports whether a column says how far the project is, and not what the pack asks for.
func isProgress(column string) bool {
	return column == "status" || column == "technicalartifact" || column == "testartifact"
}

func (t *table) String() string {
	var text strings.Builder
	text.WriteString(t.head)
	for _, r := range t.rows {
		text.WriteString(r.before + r.text + r.after)
	}
	return text.String()
}

func (r *row) cell(column string) string { return r.Text(slices.Index(r.table.columns, column)) }

func (r *row) agrees(other *row, column string) bool {
	a, b := r.cell(column), other.cell(column)
	return slices.Equal(strings.Fields(a), strings.Fields(b)) || column == "status" && strings.EqualFold(a, b)
}

// requirement returns the id of the requirement that the row is about, or "".
func (r *row) requirement() string {
	return append(spec.IDsIn(bare(r.cell("id")+" "+r.cell("requirement"))), "")[0]
}

func (r *row) fingerprint() string { return fingerprint(r.table.kind + r.key + r.Text(1)) }

// likeness is 0 for rows that are not versions of each other. Packs may share an id such as UC-001.
func (r *row) likeness(other *row) int {
	if r.key != other.key || r.table.kind != other.table.kind {
		return 0
	}
	n := 1
	for _, column := range r.table.columns {
		if r.agrees(other, column) {
			n++
		}
	}
	return n
}

// editedSince reports whether the row holds anything that an earlier version did not.
func (r *row) editedSince(base *row, counts func(column string) bool) bool {
	return r.Overflows || slices.ContainsFunc(r.table.columns, func(column string) bool {
		return counts(column) && !r.agrees(base, column) && bare(r.cell(column)) != ""
	})
}

// taking returns the row's line with some cells taken from another row.
func (r *row) taking(columns []string, from *row) string {
	text := r.text
	for at, cell := range slices.Backward(r.Cells) {
		if column := r.table.columns[at]; slices.Contains(columns, column) {
			edit := r.doc.SetCell(cell, from.cell(column))
			text = text[:edit.Start-r.start] + edit.Text + text[edit.End-r.start:]
		}
	}
	return text
}

// in returns the row as a line of a table that may have other columns.
func (r *row) in(t *table) string {
	if slices.Equal(r.table.columns, t.columns) {
		return r.text
	}
	cells := make([]string, len(t.columns))
	for i, column := range t.columns {
		cells[i] = cmp.Or(r.cell(column), "-")
	}
	return document.TableRow(cells)
}

func (p page) rows() []*row {
	var rows []*row
	for _, one := range p.parts {
		if one.table != nil {
			rows = append(rows, one.table.rows...)
		}
	}
	return rows
}
