package spec

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sluice/internal/document"
	"sluice/internal/finding"
)

// Matrix is docs/specs/traceability.md.
type Matrix struct {
	Rows []*Row
	// Legacy says that the table has the older four columns, with no test artifact.
	Legacy bool

	doc    *document.Document
	faults finding.List
}

// Row is a row of the matrix. Cells keep their backticks.
type Row struct {
	Line         int
	Requirements []string
	ScenarioID   string
	Feature      string
	Code         string
	Test         string
	Status       string
	Model        []Fact // the other columns that are filled in

	cells   []document.Cell
	columns *columns
}

// Fact is a named value.
type Fact struct{ Name, Value string }

// columns holds where each known column is, or -1.
type columns struct{ requirement, scenario, feature, code, test, status int }

const header = "| Requirement | Scenario ID | Feature file | Use Case | Command/Query | Aggregate | Event | Technical artifact | Test artifact | Status |"

func findColumns(row document.Row) *columns {
	find := func(names ...string) int {
		return slices.IndexFunc(row.Cells, func(cell document.Cell) bool { return slices.Contains(names, fold(cell.Text)) })
	}
	c := &columns{
		find("requirement", "requirementid"), find("scenarioid", "scenario"), find("featurefile", "feature"),
		find("technicalartifact", "technicalartifacts"), find("testartifact", "testartifacts"), find("status"),
	}
	if c.feature < 0 || c.status < 0 || c.requirement < 0 && c.scenario < 0 {
		return nil
	}
	return c
}

func readMatrix(source document.Source) (*Matrix, error) {
	doc, err := document.Read(source, MatrixFile)
	if err != nil {
		return nil, err
	}
	m, found := &Matrix{doc: doc}, false
	for _, table := range doc.Outline().Tables {
		columns := findColumns(table.Header)
		if columns == nil {
			continue
		}
		found, m.Legacy = true, columns.requirement < 0
		for _, line := range table.Rows {
			m.addRow(table.Header, line, columns)
		}
	}
	if !found {
		return nil, finding.New("traceability_header_missing", "no table here has the matrix's header",
			"start the table with "+header+" and, below it, a line with one |---| for each column").
			At(MatrixFile, doc.LineAt(max(strings.Index(doc.Text, "|"), 0)))
	}
	return m, nil
}

func (m *Matrix) addRow(header, line document.Row, c *columns) {
	row := &Row{
		Line: line.Line, ScenarioID: line.Text(c.scenario), Feature: line.Text(c.feature),
		Code: line.Text(c.code), Test: line.Text(c.test), Status: line.Text(c.status), cells: line.Cells, columns: c,
	}
	for column, cell := range line.Cells {
		switch column {
		case c.requirement:
			row.Requirements = IDsIn(strings.ToUpper(cell.Text))
		case c.scenario, c.feature, c.code, c.test, c.status:
		default:
			if declared(cell.Text) {
				row.Model = append(row.Model, Fact{header.Text(column), cell.Text})
			}
		}
		if c.requirement < 0 && row.Requirements == nil {
			if ids := IDsIn(cell.Text); len(ids) > 0 {
				row.Requirements = ids[:1]
			}
		}
	}
	fault := func(how, fix string) {
		m.faults = append(m.faults, finding.New("matrix_row_shape",
			fmt.Sprintf("this row has %s cells than the header's %d", how, len(header.Cells)), fix).At(MatrixFile, line.Line))
	}
	switch {
	case row.Requirements == nil && !declared(row.Feature):
		return // a spacer or a caption
	case line.Overflows:
		fault("more", `write a pipe inside a cell as \|`)
		row.Status = ""
	case len(line.Cells) <= c.status:
		fault("fewer", "give it one cell for each column, with - in those that do not apply")
	}
	m.Rows = append(m.Rows, row)
}

// declared reports whether a cell says anything.
func declared(cell string) bool {
	switch strings.ToUpper(strings.Trim(cell, "`*_? ")) {
	case "", "-", "—", "–", "TBD", "TODO", "N/A":
		return false
	}
	return !strings.Contains(cell, "{{")
}

// toBeDecided reports whether a cell waits to be filled in.
func toBeDecided(cell string) bool {
	cell = strings.Trim(cell, "`*_ ")
	return strings.EqualFold(cell, "TBD") || strings.EqualFold(cell, "TODO")
}

// filesIn returns the paths in a cell. Cells also hold prose, such as "Billing service".
func filesIn(cell string, isFile func(string) bool) []string {
	if !declared(cell) {
		return nil
	}
	var files []string
	for part := range strings.SplitSeq(strings.ReplaceAll(cell, "<br>", ","), ",") {
		if label, _, isLink := strings.Cut(part, "]("); isLink {
			part = label
		}
		part, _, _ = strings.Cut(strings.Trim(part, "`[ \u00a0"), "#")
		if part = path.Clean(strings.ReplaceAll(part, `\`, "/")); fs.ValidPath(part) && isFile(part) {
			files = append(files, part)
		}
	}
	return files
}

func looksLikeFile(text string) bool {
	return !strings.ContainsAny(text, " `*") && (strings.Contains(text, "/") || len(path.Ext(text)) > 1 && len(path.Ext(text)) <= len(".java"))
}

// FeatureFiles returns the feature files that the row names.
func (r *Row) FeatureFiles() []string {
	return filesIn(r.Feature, func(text string) bool { return strings.HasSuffix(text, ".feature") || looksLikeFile(text) })
}

// CodeFiles returns the source files that the row names.
func (r *Row) CodeFiles() []string { return filesIn(r.Code, looksLikeFile) }

// TestFiles returns the test files that the row names.
func (r *Row) TestFiles() []string { return filesIn(r.Test, looksLikeFile) }

// Delivery is what landing writes into a requirement's rows.
type Delivery struct {
	Requirement *Requirement
	Code, Tests []string
}

// Mark returns the matrix file with the delivered requirements' rows set to Implemented and
// their TBD artifacts filled in.
func (m *Matrix) Mark(deliveries []Delivery) ([]byte, error) {
	var edits []document.Edit
	marked := map[*Row]bool{}
	for _, delivery := range deliveries {
		for _, row := range delivery.Requirement.Rows {
			if marked[row] {
				continue
			}
			marked[row] = true
			set := func(column int, text string) {
				if column >= 0 && column < len(row.cells) {
					edits = append(edits, m.doc.SetCell(row.cells[column], text))
				}
			}
			if toBeDecided(row.Code) {
				set(row.columns.code, fileList(delivery.Code))
			}
			if toBeDecided(row.Test) {
				set(row.columns.test, fileList(delivery.Tests))
			}
			set(row.columns.status, "Implemented")
		}
	}
	return m.doc.Apply(edits)
}

// fileList writes the first few files as a cell. The proof has them all.
func fileList(files []string) string {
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
