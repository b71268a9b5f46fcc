package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const specsDir = "docs/specs"

// companions are the other files of the full layout, as they start out. Sluice works without them.
var companions = map[string]string{
	RulesFile:                   "# Rules for agents\n",
	"README.md":                 "# About this project\n\nIts requirements are in [spec.md](spec.md).\n",
	specsDir + "/adr/README.md": "# Decisions\n\nOne file for each decision about the architecture.\n",
}

// checkLayout reports what a project with a matrix lacks.
func (s *Spec) checkLayout() finding.List {
	var found finding.List
	if !s.source.Exists(TextFile) {
		found = append(found, finding.New("missing_required_file", "the project has a matrix but no "+TextFile,
			`create it, with a section such as "## REQ-001 — Title" for each requirement`).At(TextFile, 0))
	}
	for name := range companions {
		if !s.source.Exists(name) {
			found = append(found, finding.Warn("missing_required_file",
				"a project with a matrix usually has this file; Sluice works without it",
				"`sluice validate --fix` creates it").At(name, 0))
		}
	}
	if len(s.features) == 0 {
		found = append(found, finding.Warn("no_feature_files",
			"there is no .feature file, so requirements are built from their text alone",
			"write scenarios, and name them with `sluice req link ID --feature FILE`").At(FeaturesDir, 0))
	}
	return found
}

// modelTables holds, for the documents of the domain model, the code of a missing table and its first columns.
var modelTables = map[string]struct {
	code    string
	columns []string
}{
	specsDir + "/use-cases.md": {"use_cases_header_missing", []string{
		"ID", "Use Case", "Actor", "Requirement", "Command/Query", "Aggregate", "Emits",
	}},
	specsDir + "/events.md": {"events_header_missing", []string{"ID", "Event", "Producer", "Consumers", "Payload"}},
}

// checkDocuments reports what merges and templates left behind in the specs, and faults in the documents beside them.
func (s *Spec) checkDocuments() finding.List {
	if len(s.Requirements) == 0 {
		return nil
	}
	var found finding.List
	for _, name := range slices.Sorted(maps.Keys(s.features)) {
		found = append(found, placeholdersIn(name, s.features[name].text)...)
		if line := s.features[name].capitalsLine; line > 0 {
			found = append(found, finding.Warn("gherkin_keyword_case",
				"a scenario runner sees no steps here, since their keywords are in capitals",
				"`sluice validate --fix` respells them, which changes no requirement").At(name, line))
		}
	}
	if s.text.doc != nil {
		found = append(found, placeholdersIn(TextFile, s.text.doc.Text)...)
	}
	if s.Matrix != nil {
		found = append(found, placeholdersIn(MatrixFile, s.Matrix.doc.Text)...)
	}
	names, err := s.source.List(specsDir)
	found = append(found, finding.From(err)...)
	for _, name := range append(names, RulesFile) {
		if name == MatrixFile || !strings.HasSuffix(name, ".md") {
			continue
		}
		doc, err := document.Read(s.source, name)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				found = append(found, finding.From(err)...)
			}
			continue
		}
		found = append(found, slices.Concat(doc.Conflicts(), placeholdersIn(name, doc.Text), checkModelTable(doc),
			checkDelta(s.source, doc))...)
	}
	return found
}

func checkModelTable(doc *document.Document) finding.List {
	wanted, isModel := modelTables[doc.Name]
	if !isModel || slices.ContainsFunc(doc.Outline().Tables, func(table document.Table) bool {
		cells := table.Header.Cells[:min(len(table.Header.Cells), len(wanted.columns))]
		return slices.EqualFunc(cells, wanted.columns, func(cell document.Cell, name string) bool {
			return fold(cell.Text) == fold(name)
		})
	}) {
		return nil
	}
	return finding.List{finding.New(wanted.code, "no table here has the expected header",
		"start the table with "+strings.TrimSpace(document.TableRow(wanted.columns))).At(doc.Name, 1)}
}

// Placeholder matches a {{NAME}} that is to be filled in.
var Placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[A-Z][A-Z0-9_]*\}\}`) })

// placeholdersIn reports the template variables that were never filled in.
func placeholdersIn(name, text string) finding.List {
	if !strings.Contains(text, "{{") || strings.Contains(text, ":allow-placeholders") {
		return nil
	}
	var found finding.List
	for i, line := range strings.Split(text, "\n") {
		if left := Placeholder().FindString(line); left != "" {
			found = append(found, finding.New("unresolved_placeholder", fmt.Sprintf("%s was never filled in", left),
				"write its value; if it is meant so, put sluice:allow-placeholders in a comment in this file").
				At(name, i+1))
		}
	}
	return found
}
