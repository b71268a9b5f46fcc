package document

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/text"
)

// Table is a Markdown table.
type Table struct {
	Header Row
	Rows   []Row
}

// Row is a line of a table.
type Row struct {
	Line int
	// Cells holds the cells that are written: fewer than the header's in a short row.
	Cells []Cell
	// Overflows says that the line has more cells than the header, which Markdown drops.
	Overflows bool
}

// Cell is a table cell. Its Text is trimmed, and `\|` in it reads as a pipe.
type Cell struct {
	Span
	Text string
}

// Text returns the text in a column, or "" if the row has no such cell.
func (r Row) Text(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column].Text
}

// takeTables reads the table in a paragraph, and returns the lines before it. Pipe-led lines with no
// header of their own are more rows of the table above: people part rows with blank lines and
// comments, which ends the table for Markdown but not for them.
func (d *Document) takeTables(o *Outline, lines []text.Segment) (prose []text.Segment) {
	first := -1 // the first row of the body
	for i := 1; i < len(lines); i++ {
		header, ok := d.header(lines[i-1], lines[i])
		if ok {
			o.Tables = append(o.Tables, Table{Header: header})
			prose, first = lines[:i-1], i+1
			break
		}
	}
	if first < 0 && (len(o.Tables) == 0 || d.Text[lines[0].Start] != '|') {
		return lines
	}
	table := &o.Tables[len(o.Tables)-1]
	table.Rows = slices.Grow(table.Rows, len(lines))
	for _, line := range lines[max(first, 0):] {
		table.Rows = append(table.Rows, d.row(line, len(table.Header.Cells)))
	}
	return prose
}

// header reads a line as a table's header, if a rule such as |---|---| with as many cells is below it.
func (d *Document) header(line, below text.Segment) (Row, bool) {
	rule := d.Text[below.Start:below.Stop]
	if !strings.Contains(rule, "-") || strings.Trim(rule, "|-: \t\r\n") != "" {
		return Row{}, false
	}
	header := d.row(line, -1)
	return header, len(header.Cells) > 0 && len(header.Cells) == len(d.row(below, -1).Cells)
}

// row splits a line at the pipes that are not escaped. A width of -1 takes all its cells.
func (d *Document) row(line text.Segment, width int) Row {
	const space = " \t\r\n"
	row := Row{Line: d.LineAt(line.Start), Cells: make([]Cell, 0, min(max(width, 0), line.Stop-line.Start))}
	stop := line.Start + len(strings.TrimRight(d.Text[line.Start:line.Stop], space))
	start := stop - len(strings.TrimPrefix(strings.TrimLeft(d.Text[line.Start:stop], space), "|"))
	for end := start; start < stop; end++ {
		if end < stop && (d.Text[end] != '|' || d.Text[end-1] == '\\') {
			continue
		}
		written := strings.Trim(d.Text[start:end], space)
		if len(row.Cells) != width {
			at := start + strings.Index(d.Text[start:end], written)
			row.Cells = append(row.Cells, Cell{Span{at, at + len(written)}, strings.ReplaceAll(written, `\|`, "|")})
		} else if written != "" {
			row.Overflows = true
		}
		start = end + 1
	}
	return row
}

// SetCell returns the edit that puts text in a cell. In a padded table it uses and gives back
// the padding, so that the columns stay aligned as far as they can.
func (d *Document) SetCell(cell Cell, text string) Edit {
	text = cellText(text)
	rest := d.Text[cell.End:]
	spare := len(rest) - len(strings.TrimLeft(rest, " ")) - 1
	if spare <= 0 {
		return Edit{cell.Span, text}
	}
	width := len([]rune(d.Text[cell.Start:cell.End])) + spare
	return Edit{Span{cell.Start, cell.End + spare}, text + strings.Repeat(" ", max(width-len([]rune(text)), 0))}
}
