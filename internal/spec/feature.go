package spec

import (
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"sluice/internal/document"
	"sluice/internal/finding"
)

// feature is a parsed feature file.
type feature struct {
	name      string
	title     string
	text      string
	tags      []tag
	scenarios []*Scenario
	// shouted is the first line whose keyword is saved in capitals, or 0. In text they are respelled.
	shouted int
	fault   finding.List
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
	parsed := make([]*feature, len(names))
	var next atomic.Int64
	var workers sync.WaitGroup
	const mostAtOnce = 64
	cores := runtime.GOMAXPROCS(0)
	share := min(len(names)/cores+1, mostAtOnce)
	for range min(cores, len(names)) {
		workers.Go(func() {
			for first := int(next.Add(1)-1) * share; first < len(names); first = int(next.Add(1)-1) * share {
				some := names[first:min(first+share, len(names))]
				ahead := document.Ahead(source, some)
				for i, name := range some {
					parsed[first+i] = readFeature(ahead, name)
				}
			}
		})
	}
	workers.Wait()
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
