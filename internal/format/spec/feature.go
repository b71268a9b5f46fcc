package spec

import (
	"errors"
	"io/fs"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// feature is a parsed feature file.
type feature struct {
	name      string
	title     string
	text      string
	tags      []tag
	scenarios []*Scenario
	// capitalsLine is the first line whose keyword is saved in capitals, or 0. In text they are respelled.
	capitalsLine int
	fault        finding.List
}

type tag struct {
	name string // without the @
	line int
}

// Scenario is a Gherkin scenario or outline.
type Scenario struct {
	Name string

	feature *feature
	tags    []tag  // its own, its rule's and its feature's
	meaning string // all that it says, without comments, tags or layout
	// first and last are its lines in the file.
	first, last int
}

// readFeatures parses the files that exist, on all cores.
func readFeatures(source document.Source, names []string) map[string]*feature {
	const batchSize = 64 // a commit's files are fetched from git a batch at a time
	parsed := make([]*feature, len(names))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(names); first += batchSize {
		readers.Go(func() error {
			batch := names[first:min(first+batchSize, len(names))]
			files := document.Ahead(source, batch)
			for i, name := range batch {
				parsed[first+i] = readFeature(files, name)
			}
			return nil
		})
	}
	_ = readers.Wait() // each feature holds its own fault
	features := make(map[string]*feature, len(names))
	for _, f := range parsed {
		if f != nil {
			features[f.name] = f
		}
	}
	return features
}

// readFeature returns nil for a file that is missing.
func readFeature(source document.Source, name string) *feature {
	doc, err := document.Read(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return &feature{name: name, fault: finding.From(err)}
	}
	f := &feature{name: doc.Name, text: strings.ReplaceAll(doc.Text, "\r\n", "\n")}
	f.parse()
	return f
}

// words joins texts into one line, so that wrapping and indentation do not count.
func words(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ") + "\n"
}

// excerpt returns the file's text without the scenarios that are not wanted.
func (f *feature) excerpt(wanted []*Scenario) string {
	lines := strings.SplitAfter(f.text, "\n")
	kept := map[*Scenario]bool{}
	for _, scenario := range wanted {
		kept[scenario] = true
	}
	for _, scenario := range f.scenarios {
		if !kept[scenario] {
			clear(lines[scenario.first-1 : scenario.last])
		}
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}
