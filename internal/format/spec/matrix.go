package spec

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const mostFeaturesInRow = 100

// Matrix is docs/specs/traceability.md.
type Matrix struct {
	Rows []*Row
	// Legacy says that the table has the older four columns, with no test artifact.
	Legacy bool

	doc    *document.Document
	last   document.Table // the one that new rows join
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

	featureFiles, codeFiles, testFiles []string
	cells                              []document.Cell
	columns                            *columns
}

// Fact is a named value.
type Fact struct{ Name, Value string }

// Column is one of the matrix's known columns.
type Column int

// Columns, in their usual order.
const (
	RequirementColumn Column = iota
	ScenarioColumn
	FeatureColumn
	UseCaseColumn
	CommandColumn
	AggregateColumn
	EventColumn
	CodeColumn
	TestColumn
	StatusColumn
)

var columnNames = [...]string{
	"Requirement", "Scenario ID", "Feature file", "Use Case", "Command/Query", "Aggregate", "Event",
	"Technical artifact", "Test artifact", "Status",
}

func (c Column) String() string { return columnNames[c] }

// columns holds where each known column is, or -1.
type columns [len(columnNames)]int

func findColumns(row document.Row) *columns {
	otherNames := map[Column]string{
		RequirementColumn: "requirementid", ScenarioColumn: "scenario", FeatureColumn: "feature",
		CodeColumn: "technicalartifacts", TestColumn: "testartifacts",
	}
	var c columns
	for column, name := range columnNames {
		c[column] = slices.IndexFunc(row.Cells, func(cell document.Cell) bool {
			written := fold(cell.Text)
			return written == fold(name) || written != "" && written == otherNames[Column(column)]
		})
	}
	if c[FeatureColumn] < 0 || c[StatusColumn] < 0 || c[RequirementColumn] < 0 && c[ScenarioColumn] < 0 {
		return nil
	}
	return &c
}

func readMatrix(source document.Source) (*Matrix, error) {
	doc, err := document.Read(source, MatrixFile)
	if err != nil {
		return nil, err
	}
	m := &Matrix{doc: doc, faults: doc.Conflicts()}
	for _, table := range doc.Outline().Tables {
		columns := findColumns(table.Header)
		if columns == nil {
			continue
		}
		m.last = table
		m.Legacy = columns[RequirementColumn] < 0
		for _, line := range table.Rows {
			m.addRow(table.Header, line, columns)
		}
	}
	if m.last.Header.Cells == nil {
		return nil, finding.New("traceability_header_missing", "no table here has the matrix's header",
			"start the table with "+strings.TrimSpace(document.TableRow(columnNames[:]))+
				" and, below it, a line with one |---| for each column").
			At(MatrixFile, doc.LineAt(max(strings.Index(doc.Text, "|"), 0)))
	}
	return m, nil
}

func (m *Matrix) addRow(header, line document.Row, c *columns) {
	row := &Row{
		Line: line.Line, ScenarioID: line.Text(c[ScenarioColumn]), Feature: line.Text(c[FeatureColumn]),
		Code: line.Text(c[CodeColumn]), Test: line.Text(c[TestColumn]), Status: line.Text(c[StatusColumn]),
		cells: line.Cells, columns: c,
	}
	for column, cell := range line.Cells {
		switch column {
		case c[RequirementColumn]:
			row.Requirements = IDsIn(strings.ToUpper(cell.Text))
		case c[ScenarioColumn], c[FeatureColumn], c[CodeColumn], c[TestColumn], c[StatusColumn]:
		default:
			if declared(cell.Text) {
				row.Model = append(row.Model, Fact{header.Text(column), cell.Text})
			}
		}
		if c[RequirementColumn] < 0 && row.Requirements == nil {
			if ids := IDsIn(cell.Text); len(ids) > 0 {
				row.Requirements = ids[:1]
			}
		}
	}
	fault := func(how, fix string) {
		m.faults = append(m.faults, finding.New("matrix_row_shape",
			fmt.Sprintf("this row has %s cells than the header's %d", how, len(header.Cells)),
			fix).At(MatrixFile, line.Line))
	}
	switch {
	case row.Requirements == nil && !declared(row.Feature):
		return // a spacer or a caption
	case line.Overflows:
		fault("more", `write a pipe inside a cell as \|`)
		row.Status = ""
	case len(line.Cells) <= c[StatusColumn]:
		fault("fewer", "give it one cell for each column, with - in those that do not apply")
	}
	row.featureFiles = filesIn(row.Feature, func(text string) bool {
		return strings.HasSuffix(text, ".feature") || looksLikeFile(text)
	})
	row.codeFiles = filesIn(row.Code, looksLikeFile)
	row.testFiles = filesIn(row.Test, looksLikeFile)
	if len(row.featureFiles) > mostFeaturesInRow {
		m.faults = append(m.faults, document.TooLarge(MatrixFile, line.Line,
			fmt.Sprintf("this row names more than %d feature files", mostFeaturesInRow), "split it into several rows"))
		row.featureFiles = nil
	}
	m.Rows = append(m.Rows, row)
}

// declared reports whether a cell says anything.
func declared(cell string) bool {
	word := strings.Trim(cell, "`*_? ")
	saysNothing := slices.ContainsFunc([]string{"", "-", "—", "–", "TBD", "TODO", "N/A"}, func(nothing string) bool {
		return strings.EqualFold(word, nothing)
	})
	return !saysNothing && !strings.Contains(cell, "{{")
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
		part = path.Clean(strings.ReplaceAll(part, `\`, "/"))
		if fs.ValidPath(part) && isFile(part) {
			files = append(files, part)
		}
	}
	return files
}

func looksLikeFile(text string) bool {
	return !strings.ContainsAny(text, " `*") &&
		(strings.Contains(text, "/") || len(path.Ext(text)) > 1 && len(path.Ext(text)) <= len(".java"))
}

// FeatureFiles returns the feature files that the row names.
func (r *Row) FeatureFiles() []string { return slices.Clip(r.featureFiles) }

// CodeFiles returns the source files that the row names.
func (r *Row) CodeFiles() []string { return slices.Clip(r.codeFiles) }

// TestFiles returns the test files that the row names.
func (r *Row) TestFiles() []string { return slices.Clip(r.testFiles) }
