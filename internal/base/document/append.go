package document

import "strings"

// Newline returns the line end that the file uses.
func (d *Document) Newline() string {
	at := strings.IndexByte(d.Text, '\n')
	switch {
	case at < 0:
		return "\n"
	case at > 0 && d.Text[at-1] == '\r':
		return "\r\n"
	}
	return d.original[at : at+1]
}

// Insert returns the edit that puts whole lines at the start of a line or the end of the text, with
// the file's own line ends.
func (d *Document) Insert(at int, lines string) Edit {
	if at > 0 && d.Text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return Edit{Span{at, at}, strings.ReplaceAll(lines, "\n", d.Newline())}
}

// Append returns the edit that adds a block to the end, after a blank line.
func (d *Document) Append(block string) Edit {
	if tail := d.Text[len(strings.TrimRight(d.Text, "\r\n")):]; d.Text != "" && strings.Count(tail, "\n") < 2 {
		block = "\n" + block
	}
	return d.Insert(len(d.Text), block)
}

// AppendRows returns the edit that adds rows to the end of a table.
func (d *Document) AppendRows(table Table, rows [][]string) Edit {
	end := d.nextLine(d.nextLine(table.Header.Cells[0].Start))
	if n := len(table.Rows); n > 0 {
		d.LineAt(0) // fills lineStarts
		end = d.nextLine(d.lineStarts[table.Rows[n-1].Line-1])
	}
	var text strings.Builder
	for _, cells := range rows {
		text.WriteString(TableRow(cells))
	}
	return d.Insert(end, text.String())
}

// TableRow returns a line of a table, in which each text stays one cell.
func TableRow(cells []string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + cellText(cell) + " ")
	}
	return line.String() + "|\n"
}

func cellText(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}
