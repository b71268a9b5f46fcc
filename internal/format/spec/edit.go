package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Cells is what to write in some of a row's columns.
type Cells map[Column]string

// Editor gathers changes to the requirements' files. All other bytes stay as they are.
type Editor struct {
	spec     *Spec
	changed  map[*Row]Cells
	added    []Cells
	sections []string
}

// Edit starts a change.
func (s *Spec) Edit() *Editor { return &Editor{spec: s, changed: map[*Row]Cells{}} }

// Has reports whether rows have this column. A matrix that is yet to be made has them all.
func (m *Matrix) Has(column Column) bool { return m == nil || findColumns(m.last.Header)[column] >= 0 }

// Set changes cells of a row. Columns that it does not have are passed over.
func (e *Editor) Set(row *Row, cells Cells) {
	if e.changed[row] == nil {
		e.changed[row] = Cells{}
	}
	maps.Copy(e.changed[row], cells)
}

// AddRow gives a requirement a row, as a draft unless the cells say otherwise.
func (e *Editor) AddRow(id string, cells Cells) {
	row := Cells{RequirementColumn: id, CodeColumn: "TBD", TestColumn: "TBD", StatusColumn: "Draft"}
	maps.Copy(row, cells)
	if !e.spec.Matrix.Has(RequirementColumn) {
		row[ScenarioColumn] = strings.TrimSpace(id + " " + row[ScenarioColumn])
	}
	e.added = append(e.added, row)
}

// Define gives a requirement its section in spec.md.
func (e *Editor) Define(id, title, text string) {
	section := fmt.Sprintf("## %s — %s\n\n%s", id, strings.Join(strings.Fields(finding.Plain(title)), " "),
		strings.TrimSpace(finding.Plain(text)))
	e.sections = append(e.sections, strings.TrimSpace(section)+"\n")
}

// Deliver sets a requirement's rows to a status, and fills in what was left to be decided.
func (e *Editor) Deliver(d Delivery, status string) {
	for _, row := range d.Requirement.Rows {
		if e.changed[row] == nil {
			e.Set(row, d.cells(row, status))
		}
	}
}

// Files returns the files that change, with their new content.
func (e *Editor) Files() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	if len(e.sections) > 0 {
		doc := e.spec.text.doc
		if doc == nil {
			doc, _ = document.Decode(TextFile, []byte("# Requirements\n")) // plain text always decodes
		}
		files[TextFile], err = doc.Apply([]document.Edit{doc.Append(strings.Join(e.sections, "\n"))})
		if err != nil {
			return nil, err
		}
	}
	if len(e.changed)+len(e.added) > 0 {
		files[MatrixFile], err = e.matrix()
	}
	return files, err
}

func (e *Editor) matrix() (_ []byte, err error) {
	m := e.spec.Matrix
	if m == nil {
		empty := "# Traceability\n\n" + document.TableRow(columnNames[:]) +
			strings.Repeat("|---", len(columnNames)) + "|\n"
		m, err = readMatrix(document.Overlay{Files: map[string][]byte{MatrixFile: []byte(empty)}})
		if err != nil {
			return nil, err
		}
	}
	var edits []document.Edit
	for _, row := range m.Rows {
		edits = m.appendEdits(edits, row, e.changed[row])
	}
	var rows [][]string
	places := findColumns(m.last.Header)
	for _, cells := range e.added {
		row := slices.Repeat([]string{"-"}, len(m.last.Header.Cells))
		for column, text := range cells {
			if at := places[column]; at >= 0 {
				row[at] = cmp.Or(text, "-")
			}
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		edits = append(edits, m.doc.AppendRows(m.last, rows))
	}
	return m.doc.Apply(edits)
}

func (m *Matrix) appendEdits(edits []document.Edit, row *Row, cells Cells) []document.Edit {
	for column, text := range cells {
		if at := row.columns[column]; at >= 0 && at < len(row.cells) && row.cells[at].Text != text {
			edits = append(edits, m.doc.SetCell(row.cells[at], text))
		}
	}
	return edits
}
