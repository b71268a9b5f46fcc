package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"sluice/internal/document"
	"sluice/internal/finding"
)

// maxLine is the longest line that the Gherkin parser takes.
const maxLine = 65_000

// feature is a parsed feature file.
type feature struct {
	name      string
	text      string
	tags      []tag
	scenarios []*Scenario
	fault     finding.List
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
	for range min(runtime.GOMAXPROCS(0), len(names)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(names); i = int(next.Add(1)) - 1 {
				doc, err := document.Read(source, names[i])
				if err == nil {
					parsed[i] = parseFeature(doc)
				} else if !errors.Is(err, fs.ErrNotExist) {
					parsed[i] = &feature{name: names[i], fault: finding.From(err)}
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

func parseFeature(doc *document.Document) *feature {
	f := &feature{name: doc.Name, text: strings.ReplaceAll(doc.Text, "\r\n", "\n")}
	fail := func(code string, line int, message, fix string) *feature {
		f.fault = finding.List{finding.New(code, message, fix).At(f.name, line)}
		return f
	}
	lines := 0
	for line := range strings.Lines(f.text) {
		lines++
		if len(line) > maxLine {
			return fail("gherkin_syntax", lines, fmt.Sprintf("this line is %d bytes long, and Gherkin takes at most %d", len(line), maxLine),
				"break it up, or move the data to a file that the step names")
		}
		if strings.HasPrefix(line, "<<<<<<< ") {
			return fail("gherkin_syntax", lines, "this is a merge conflict marker", "resolve the conflict")
		}
	}
	parsed, err := gherkin.ParseGherkinDocument(strings.NewReader(f.text), func() string { return "" })
	if err != nil {
		line, message := firstSyntaxError(err)
		return fail("gherkin_syntax", min(line, lines), "not valid Gherkin: "+message,
			`start the file with "Feature:", each scenario with "Scenario:" and each step with Given, When, Then or And`)
	}
	if parsed.Feature == nil {
		return fail("gherkin_syntax", 1, "this file has no Feature", `write "Feature:" and its scenarios, or remove the file`)
	}
	if line := swallowedStep(f.text, parsed.Feature); line > 0 {
		return fail("gherkin_syntax", line, "this looks like a step, but Gherkin reads it as a description",
			`check the spelling of its first word and of the "Scenario:" line above it`)
	}
	f.collect(parsed.Feature, lines)
	return f
}

// firstSyntaxError reads the parser's "(line:column): expected: …, got '…'", which is all that it exports.
func firstSyntaxError(err error) (line int, message string) {
	first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "Parser errors:\n"), "\n")
	_, _ = fmt.Sscanf(first, "(%d:", &line)
	_, message, _ = strings.Cut(first, "): ")
	if _, got, ok := strings.Cut(message, ", got '"); ok {
		return line, fmt.Sprintf("%q cannot stand here", finding.Line(strings.TrimSuffix(got, "'"), 80))
	}
	message, _, _ = strings.Cut(message, ", expected:")
	return line, finding.Line(message, 160)
}

func (f *feature) collect(parsed *messages.Feature, lines int) {
	f.tags = tagsOf(nil, parsed.Tags)
	shared := words(parsed.Name, parsed.Description)
	endPrevious := func(first int) {
		if n := len(f.scenarios); n > 0 {
			f.scenarios[n-1].last = min(f.scenarios[n-1].last, first-1)
		}
	}
	add := func(background *messages.Background, scenario *messages.Scenario, shared *string, tags []tag) {
		if background != nil {
			*shared += stepsMeaning(background.Steps)
		}
		if scenario == nil {
			return
		}
		s := &Scenario{Name: scenario.Name, feature: f, tags: tagsOf(tags, scenario.Tags), first: firstLine(scenario.Location, scenario.Tags), last: lines}
		s.meaning = *shared + words(scenario.Name, scenario.Description) + stepsMeaning(scenario.Steps)
		for _, examples := range scenario.Examples {
			s.meaning += rowsMeaning(append([]*messages.TableRow{examples.TableHeader}, examples.TableBody...))
		}
		endPrevious(s.first)
		f.scenarios = append(f.scenarios, s)
	}
	for _, child := range parsed.Children {
		add(child.Background, child.Scenario, &shared, f.tags)
		if rule := child.Rule; rule != nil {
			endPrevious(firstLine(rule.Location, rule.Tags))
			ofRule := shared + words(rule.Name, rule.Description)
			for _, inner := range rule.Children {
				add(inner.Background, inner.Scenario, &ofRule, tagsOf(f.tags, rule.Tags))
			}
		}
	}
}

func firstLine(location *messages.Location, tags []*messages.Tag) int {
	if len(tags) > 0 {
		location = tags[0].Location
	}
	return int(location.Line)
}

func tagsOf(inherited []tag, own []*messages.Tag) []tag {
	tags := slices.Clone(inherited)
	for _, t := range own {
		tags = append(tags, tag{strings.TrimPrefix(t.Name, "@"), int(t.Location.Line)})
	}
	return tags
}

// words joins texts into one line, so that wrapping and indentation do not count.
func words(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ") + "\n"
}

func stepsMeaning(steps []*messages.Step) string {
	var meaning strings.Builder
	for _, step := range steps {
		meaning.WriteString(step.Keyword + step.Text + "\n")
		if step.DocString != nil {
			fmt.Fprintf(&meaning, "%q\n", step.DocString.Content)
		}
		if step.DataTable != nil {
			meaning.WriteString(rowsMeaning(step.DataTable.Rows))
		}
	}
	return meaning.String()
}

func rowsMeaning(rows []*messages.TableRow) string {
	var meaning strings.Builder
	for _, row := range rows {
		if row == nil {
			continue
		}
		for _, cell := range row.Cells {
			fmt.Fprintf(&meaning, "|%q", cell.Value)
		}
		meaning.WriteByte('\n')
	}
	return meaning.String()
}

// excerpt returns the file's text without the scenarios that are not wanted.
func (f *feature) excerpt(wanted []*Scenario) string {
	lines := strings.SplitAfter(f.text, "\n")
	for _, scenario := range f.scenarios {
		if !slices.Contains(wanted, scenario) {
			clear(lines[scenario.first-1 : scenario.last])
		}
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}
