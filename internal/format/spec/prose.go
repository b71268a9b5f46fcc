package spec

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// prose is what spec.md says about each requirement.
type prose struct {
	doc       *document.Document
	defined   map[string]definition
	order     []string
	mentioned []mention
	faults    finding.List
}

type definition struct {
	title, text string
	line        int
	tags        []tag
}

type mention struct {
	id   string
	line int
}

// readProse finds each requirement's own text: the section under a heading that names it, or else
// the table row, list item or paragraph that starts with its id.
func readProse(source document.Source, name string) (prose, error) {
	p := prose{defined: map[string]definition{}}
	doc, err := document.Read(source, name)
	if err != nil {
		return p, err
	}
	p.doc, p.faults = doc, doc.Conflicts()
	p.faults = append(p.faults, missedHeadings(doc)...)
	outline := doc.Outline()
	p.defined = make(map[string]definition, len(outline.Headings))
	p.readSections(doc, outline.Headings)
	for _, table := range outline.Tables {
		p.readTable(table)
	}
	for _, block := range outline.Blocks {
		text := doc.Slice(block.Span)
		if id, rest, ok := cutID(text); ok {
			p.define(id, definition{title: titleOf(rest), text: rest, line: block.Line})
		}
		p.mention(text, block.Line)
	}
	slices.SortStableFunc(p.order, func(a, b string) int { return p.defined[a].line - p.defined[b].line })
	return p, nil
}

// readPacksProse returns what the installed packs say about their requirements.
func readPacksProse(source document.Source) map[string]definition {
	defined := map[string]definition{}
	names, _ := source.List(BaselineDir) // specops reports a baseline that cannot be read
	for _, name := range names {
		if strings.HasSuffix(name, "/"+TextFile) {
			p, _ := readProse(source, name)
			maps.Copy(defined, p.defined)
		}
	}
	return defined
}

func (p *prose) readSections(doc *document.Document, headings []document.Heading) {
	levels, sections := map[string]int{}, map[string]int{}
	for i, heading := range headings {
		p.mention(heading.Title, heading.Line)
		id, title, ok := headingID(heading.Title)
		if !ok {
			if nearID().MatchString(heading.Title) {
				p.faults = append(p.faults, finding.New("bad_requirement_id",
					fmt.Sprintf("%q does not start with an id, so it would never be built", heading.Title),
					"write the id as REQ-001, with a plain hyphen").At(TextFile, heading.Line))
			}
			continue
		}
		// A requirement nested under this one is not part of its text.
		for _, inner := range headings[i+1:] {
			if inner.Level <= heading.Level {
				break
			}
			if other, _, ok := headingID(inner.Title); ok && other != id {
				heading.Body.End = inner.Start
				break
			}
		}
		text, tags := cutTags(strings.TrimSuffix(doc.Slice(heading.Body), "\n\n---"), heading.Line)
		earlier, twice := p.defined[id]
		sections[id]++
		switch {
		case sections[id] > mostSections:
			p.faults = append(p.faults, document.TooLarge(TextFile, heading.Line,
				fmt.Sprintf("%s has more than %d sections", id, mostSections),
				"give each requirement an id of its own"))
			return
		case !twice:
			p.define(id, definition{strings.Trim(title, "*_ "), text, heading.Line, tags})
			levels[id] = heading.Level
		case levels[id] == heading.Level && strings.HasPrefix(strings.ToUpper(heading.Title), id) &&
			earlier.title != strings.Trim(title, "*_ "):
			p.faults = append(p.faults, finding.New("duplicate_requirement",
				fmt.Sprintf("%s is also the id of the section on line %d", id, earlier.line),
				"give one of them a new id").At(TextFile, heading.Line))
		case !strings.Contains(earlier.text, text):
			earlier.text += "\n\n" + text
			p.defined[id] = earlier
		}
	}
}

const (
	mostSections = 100 // of one requirement
	mostMissed   = 20  // headings that are reported
)

// missedHeadings reports the requirements' headings that Markdown reads as text.
func missedHeadings(doc *document.Document) finding.List {
	signs := []string{"#R", "#r", "#\u00a0", "\ufeff#"} // a missing space, a no-break one, or a byte-order mark
	if !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(doc.Text, sign) }) {
		return nil
	}
	var found finding.List
	for _, line := range document.Lines(doc.Text) {
		meant, slipped := line.Meant()
		rest := strings.TrimLeft(line.Text, " \t#")
		if line.IsHeading() &&
			(strings.HasPrefix(rest, "\u00a0") || strings.HasPrefix(rest, "\ufeff")) {
			meant, slipped = line, true
		}
		if id, _, ok := cutID(meant.Content); slipped && meant.Level > 0 && ok {
			found = append(found, finding.New("bad_heading",
				"this is not read as a heading, so "+id+" would lose its text",
				cmp.Or(doc.PasteFix(line.Number), "put a space after the #")).At(TextFile, line.Number))
		}
		if len(found) == mostMissed {
			break
		}
	}
	return found
}

var nearID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^REQ[ _–—‑]*[0-9]`) })

// cutTags takes the lines that hold only Sluice's tags out of a section's text.
func cutTags(text string, line int) (string, []tag) {
	if !strings.Contains(text, "@") {
		return strings.TrimSpace(text), nil
	}
	var rest strings.Builder
	var tags []tag
	for text := range strings.Lines(text) {
		words := strings.Fields(text)
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool {
			return !strings.HasPrefix(word, "@after:") && !strings.HasPrefix(word, "@type:") && word != "@breaking"
		}) {
			rest.WriteString(text)
			continue
		}
		for _, word := range words {
			tags = append(tags, tag{word[1:], line})
		}
	}
	return strings.TrimSpace(rest.String()), tags
}

// headingID reads "REQ-001 — Title", "3.1 REQ-001: Title" and "Title (REQ-001)".
func headingID(heading string) (id, title string, ok bool) {
	id, title, ok = cutID(strings.TrimLeft(heading, "0123456789.) "))
	if ok {
		return id, title, true
	}
	ids := IDsIn(heading)
	if len(ids) != 1 {
		return "", "", false
	}
	before, after, _ := strings.Cut(heading, ids[0])
	return ids[0], strings.Trim(strings.TrimRight(before, "([*` ")+strings.TrimLeft(after, ")]*`"), " :—–-"), true
}

func (p *prose) readTable(table document.Table) {
	// Bookkeeping columns do not change what is asked for.
	bookkeeping := make([]bool, len(table.Header.Cells))
	for column, cell := range table.Header.Cells {
		bookkeeping[column] = slices.Contains([]string{"status", "priority", "owner"}, fold(cell.Text))
	}
	for _, row := range table.Rows {
		for _, cell := range row.Cells {
			p.mention(cell.Text, row.Line)
		}
		id, rest, ok := cutID(row.Text(0))
		if !ok {
			continue
		}
		parts := []string{rest}
		for column := 1; column < len(row.Cells); column++ {
			if !bookkeeping[column] {
				parts = append(parts, row.Text(column))
			}
		}
		text := strings.TrimSpace(strings.Join(parts, "\n"))
		first, _, _ := strings.Cut(text, "\n")
		p.define(id, definition{title: titleOf(first), text: text, line: row.Line})
	}
}

func titleOf(text string) string {
	first, _, _ := strings.Cut(text, "\n\n")
	return finding.Line(strings.ReplaceAll(first, "**", ""), 72)
}

func (p *prose) define(id string, d definition) {
	if _, known := p.defined[id]; !known {
		p.defined[id] = d
		p.order = append(p.order, id)
	}
}

func (p *prose) mention(text string, line int) {
	for _, id := range IDsIn(text) {
		p.mentioned = append(p.mentioned, mention{id, line})
	}
}

// fold makes a header or a status comparable: lower case, letters and digits only.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || !isIDChar(r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
