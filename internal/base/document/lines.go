package document

import (
	"strings"
	"unicode"

	"sluice/internal/base/finding"
)

// Kind says what a line is part of.
type Kind int

// Kinds of line.
const (
	Prose  Kind = iota
	Fence       // opens or closes fenced code
	Code        // between fences
	Hidden      // in a comment or the front matter
)

// Line is one line of Markdown. Lines of Code are taken apart like Prose, so that a caller can
// tell what a fence hides.
type Line struct {
	Kind   Kind
	Number int
	Start  int    // its offset
	Text   string // without its line end
	Indent int

	// Content is the text after the marks of a heading, a list item and a checkbox.
	Content string
	Level   int // of a heading
	// Underlined says that the next line belongs to this heading. Only LinesWithUnderlines sets it.
	Underlined bool
	Item       bool
	// Mark is the byte in its checkbox, or 0 without one, and MarkAt is that byte's offset.
	Mark   byte
	MarkAt int

	// Block is the fenced code that the line is part of.
	Block *CodeBlock
}

// Blank reports whether the line holds only white space.
func (l Line) Blank() bool { return strings.TrimSpace(l.Text) == "" }

// IsHeading reports whether the line is a heading outside code.
func (l Line) IsHeading() bool { return l.Kind == Prose && l.Level > 0 }

// HasBox reports whether the line is a checkbox outside code.
func (l Line) HasBox() bool { return l.Kind == Prose && l.Mark != 0 }

// Ticked reports whether the line's checkbox is ticked.
func (l Line) Ticked() bool { return l.Mark == 'x' || l.Mark == 'X' }

// Lines reads Markdown as its author meant it, where Outline reads it as a renderer would: any
// indentation is a list's, and fences of one length may nest.
func Lines(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	start := 0
	for raw := range strings.Lines(text) {
		lines = append(lines, readLine(strings.TrimRight(raw, "\r\n"), len(lines)+1, start))
		start += len(raw)
	}
	fences := fencesIn(lines)
	for i := hide(lines, 0, frontMatterEnd(lines)); i < len(lines); {
		for len(fences) > 0 && fences[0].line < i {
			fences = fences[1:]
		}
		switch {
		case len(fences) > 0 && fences[0].line == i:
			i = markCode(lines, fences)
		case strings.HasPrefix(strings.TrimSpace(lines[i].Text), "<!--"):
			i = max(hide(lines, i, commentEnd(lines, i)), i+1)
		default:
			i++
		}
	}
	return lines
}

func readLine(text string, number, start int) Line {
	margin := strings.TrimLeft(text, "\ufeff") // joined files have a byte-order mark each
	rest := strings.TrimLeftFunc(margin, unicode.IsSpace)
	margin = margin[:len(margin)-len(rest)]
	line := Line{Number: number, Start: start, Text: text, Indent: len([]rune(margin)) + 3*strings.Count(margin, "\t")}
	if title := strings.TrimLeft(rest, "#"); title != rest && len(rest)-len(title) <= 6 && startsWithSpace(title) {
		line.Level = len(rest) - len(title)
		rest = strings.TrimSpace(title)
		if open := strings.TrimRight(rest, "#"); strings.HasSuffix(open, " ") {
			rest = open
		}
	} else if after, ok := cutListMarker(rest); ok {
		line.Item, rest = true, after
		if isBox(rest) {
			line.Mark, line.MarkAt, rest = rest[1], start+len(text)-len(rest)+1, rest[3:]
		}
	}
	line.Content = strings.TrimSpace(rest)
	return line
}

func startsWithSpace(text string) bool { return strings.IndexFunc(text, unicode.IsSpace) == 0 }

func cutListMarker(text string) (string, bool) {
	markers := "-*+"
	rest := strings.TrimLeft(text, "0123456789")
	if rest != text {
		markers = ".)"
	}
	if rest == "" || strings.IndexByte(markers, rest[0]) < 0 || !startsWithSpace(rest[1:]) {
		return "", false
	}
	return strings.TrimLeftFunc(rest[1:], unicode.IsSpace), true
}

// isBox also takes the marks that editors use for started or postponed work, but not a link.
func isBox(text string) bool {
	return len(text) >= 3 && text[0] == '[' && text[2] == ']' && strings.IndexByte(" xX-~/>!?", text[1]) >= 0 &&
		!strings.HasPrefix(text[3:], "(")
}

// commentEnd returns the index after the comment that starts a line, or from if it never ends.
func commentEnd(lines []Line, from int) int {
	for i := from; i < len(lines); i++ {
		if strings.Contains(lines[i].Text, "-->") {
			return i + 1
		}
		if i > from && strings.Contains(lines[i].Text, "<!--") {
			break
		}
	}
	return from
}

func hide(lines []Line, from, to int) int {
	for i := from; i < to; i++ {
		lines[i].Kind = Hidden
	}
	return to
}

// Written returns the lines as they are written, each with a plain line end.
func Written(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// Join returns the lines' text without comments, their common indentation or a closing rule.
func Join(lines []Line) string {
	margin := -1
	for _, line := range lines {
		if line.Kind != Hidden && !line.Blank() && (margin < 0 || line.Indent < margin) {
			margin = line.Indent
		}
	}
	var text strings.Builder
	for _, line := range lines {
		if line.Kind != Hidden {
			text.WriteString(strings.TrimPrefix(line.Text, strings.Repeat(" ", max(margin, 0))))
			text.WriteByte('\n')
		}
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimRight("\n"+text.String(), " \n"), "\n---"))
}

// Conflicts reports the conflicts that a merge left in a Markdown file. Markers in fenced code are an example.
func (d *Document) Conflicts() finding.List {
	const marker = "<<<<<<< "
	if !strings.Contains(d.Text, marker) {
		return nil
	}
	var found finding.List
	for _, line := range Lines(d.Text) {
		if line.Kind != Code && strings.HasPrefix(line.Text, marker) {
			found = append(found, finding.New("conflict_marker", "a merge conflict starts here",
				"keep what should stay, and remove the markers").At(d.Name, line.Number))
		}
	}
	return found
}
