package specops

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

// belowHeadings is the level of a part that has no heading.
const belowHeadings = 7

// part is what Markdown is merged by: a heading with its text, a table whose rows have ids, or the
// text before the first heading or after such a table.
type part struct {
	key   string // the same in every version: a requirement's id, a heading, or a kind of table
	text  string // ends in one newline
	level int
	title string // of the top heading that it stands under
	owner string // the requirement whose section it is, or is in
	table *table

	gap  string // the blank lines between it and next
	next *part
}

// page is a Markdown file in parts.
type page struct {
	lead  string // blank lines at the start
	parts []*part
}

func readPage(text string) page {
	doc := &document.Document{Text: text}
	outline := doc.Outline()
	starts := map[int]*part{0: {level: belowHeadings}}
	tables := []document.Span{}
	lines := append(document.Lines(text), document.Line{Start: len(text)})
	for _, found := range outline.Tables {
		if t := readTable(doc, lines, found); t != nil {
			starts[t.Start] = &part{key: "|" + t.kind, level: belowHeadings, table: t}
			starts[t.End] = &part{key: "after|" + t.kind, level: belowHeadings}
			tables = append(tables, t.Span)
		}
	}
	for _, heading := range outline.Headings {
		for len(tables) > 0 && tables[0].End <= heading.Start {
			tables = tables[1:]
		}
		if len(tables) > 0 && tables[0].Start <= heading.Start {
			continue
		}
		starts[heading.Start] = &part{key: "#" + strings.ToLower(heading.Title), level: heading.Level}
		if ids := spec.IDsIn(heading.Title); len(ids) == 1 {
			starts[heading.Start].key = ids[0]
		}
	}
	var p page
	offsets := append(sorted(starts), len(text))
	title := ""
	section := &part{}
	for i, start := range offsets[:len(offsets)-1] {
		one := starts[start]
		whole := text[start:offsets[i+1]]
		before, content, after := cutBlankLines(whole)
		if n := len(p.parts); n == 0 {
			p.lead += before
		} else {
			p.parts[n-1].gap += before
			if content != "" {
				p.parts[n-1].next = one
			}
		}
		if one.level == 1 {
			title = one.key
		}
		if one.isRequirement() {
			section = one
		} else if one.level <= section.level {
			section = &part{}
		}
		one.text, one.gap, one.title, one.owner = content, after, title, section.key
		if content != "" {
			p.parts = append(p.parts, one)
		}
	}
	return p
}

// cutBlankLines takes the blank lines off both ends of a text.
func cutBlankLines(text string) (before, content, after string) {
	first := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune(" \t\n", r) })
	if first < 0 {
		return text, "", ""
	}
	start := strings.LastIndexByte(text[:first], '\n') + 1
	last := len(strings.TrimRight(text, " \t\n"))
	end := last + strings.IndexByte(text[last:], '\n') + 1
	return text[:start], text[start:end], text[end:]
}

// with returns the page's text with other parts in it. Old neighbours keep their distance.
func (p page) with(parts []*part) string {
	var text strings.Builder
	text.WriteString(p.lead)
	for i, one := range parts {
		if one.table != nil {
			text.WriteString(one.table.String())
		} else {
			text.WriteString(one.text)
		}
		switch last := i == len(parts)-1; {
		case last && one.next == nil, !last && one.next == parts[i+1]:
			text.WriteString(one.gap)
		case !last:
			text.WriteString("\n")
		}
	}
	return text.String()
}

func (p *part) isRequirement() bool { return strings.HasPrefix(p.key, "REQ-") }

// name is how a person finds the part.
func (p *part) name() string {
	first, _, _ := strings.Cut(p.text, "\n")
	if lines := document.Lines(first); len(lines) > 0 && lines[0].IsHeading() {
		return lines[0].Content
	}
	return strings.TrimSpace(first)
}

// fingerprint tells whether two owners hold the same thing. A table is one thing whatever its rows.
func (p *part) fingerprint() string {
	if p.table != nil {
		return fingerprint(p.key)
	}
	return fingerprint(p.title + p.owner + p.text)
}

func fingerprint(text string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

// items are what two versions of a part are likely to have in common.
func (p *part) items() []string {
	if p.table == nil {
		return strings.FieldsFunc(p.text, func(r rune) bool { return r == '\n' })
	}
	var keys []string
	for _, r := range p.table.rows {
		keys = append(keys, r.key)
	}
	return keys
}

// likeness is 0 for parts that are not versions of each other. Several packs may use one heading,
// so the text and the title above it decide between those.
func (p *part) likeness(other *part) int {
	if p.owner != other.owner || (p.table == nil) != (other.table == nil) ||
		p.key != other.key && (p.table != nil || p.isRequirement() || other.isRequirement()) {
		return 0
	}
	mine := p.items()
	theirs := map[string]bool{}
	common := 0
	for _, item := range other.items() {
		theirs[item] = true
	}
	for _, item := range mine {
		if theirs[item] {
			common++
		}
	}
	share := 100 * common / max(len(mine), len(theirs), 1)
	switch {
	case p.key != other.key && share < 50:
		return 0
	case p.key != other.key: // its heading was reworded
		return share
	case p.title == other.title:
		return 160 + share
	}
	return 101 + share
}

// pair gives items of one version their counterparts in another, the most alike first.
func pair[T comparable](from, to []T, likeness func(a, b T) int) map[T]T {
	type candidate struct {
		from, to T
		likeness int
	}
	var candidates []candidate
	for _, a := range from {
		for _, b := range to {
			if n := likeness(a, b); n > 0 {
				candidates = append(candidates, candidate{a, b, n})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.likeness - a.likeness })
	pairs, taken := map[T]T{}, map[T]bool{}
	for _, c := range candidates {
		if _, paired := pairs[c.from]; !paired && !taken[c.to] {
			pairs[c.from], taken[c.to] = c.to, true
		}
	}
	return pairs
}
