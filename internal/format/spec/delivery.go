package spec

import (
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Delivery is what landing writes into a requirement's rows.
type Delivery struct {
	Requirement *Requirement
	Code, Tests []string
}

func (d Delivery) cells(row *Row, status string) Cells {
	cells := Cells{StatusColumn: status}
	if toBeDecided(row.Code) {
		cells[CodeColumn] = FileList(d.Code)
	}
	if toBeDecided(row.Test) {
		cells[TestColumn] = FileList(d.Tests)
	}
	if row.ScenarioID == "" {
		cells[ScenarioColumn] = "-"
	}
	return cells
}

// Marker sets the rows of one delivery after another to Implemented. It works out each row once,
// since a landing wants the whole file after every merge.
type Marker struct {
	matrix *Matrix
	marked map[*Row]bool
	edits  []document.Edit
}

// Marker starts from the matrix as it was read.
func (m *Matrix) Marker() *Marker { return &Marker{matrix: m, marked: map[*Row]bool{}} }

// Mark adds a delivery. A row keeps what the first one gave it.
func (m *Marker) Mark(d Delivery) {
	for _, row := range d.Requirement.Rows {
		if !m.marked[row] {
			m.marked[row], m.edits = true, m.matrix.appendEdits(m.edits, row, d.cells(row, Implemented))
		}
	}
}

// File returns the matrix file with all deliveries so far.
func (m *Marker) File() ([]byte, error) { return m.matrix.doc.Apply(m.edits) }

// FileList writes the first few files as a cell. A proof has them all.
func FileList(files []string) string {
	const most = 3
	var quoted []string
	for _, file := range files {
		if len(quoted) < most && !strings.ContainsAny(file, "`,#\\") && file == finding.Line(file, 200) {
			quoted = append(quoted, "`"+file+"`")
		}
	}
	if len(quoted) == 0 {
		return "-"
	}
	return strings.Join(quoted, ", ")
}
