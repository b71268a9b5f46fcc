package document

import (
	"regexp"
	"strings"
	"sync"
)

var looseBox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-*+]|\d+[.)])[\s\x{a0}]*\[[\s\x{a0}]*[xX]?[\s\x{a0}]*\]([\s\x{a0}*].*)`)
})

// Meant returns the heading or the checkbox that a line of prose misses by a space, as "##Title"
// and "- [] Task" do.
func (l Line) Meant() (meant Line, slipped bool) {
	if l.Kind != Prose || l.Level > 0 || l.Mark != 0 {
		return l, false
	}
	text := ""
	if title := strings.TrimLeft(l.Content, "#"); !l.Item && title != l.Content {
		text = l.Content[:len(l.Content)-len(title)] + " " + title
	} else if strings.Contains(l.Content, "[") {
		if match := looseBox().FindStringSubmatch(strings.TrimSpace(l.Text)); match != nil {
			text = "- [ ]" + match[1]
		}
	}
	meant = readLine(text, l.Number, l.Start)
	meant.Indent = l.Indent
	return meant, meant.Level > 0 || meant.Mark != 0
}

// PasteFix returns how to mend a line that holds what a web page or a word processor puts in place
// of plain characters, or "". Parsers stop at those, and nobody sees why.
func (d *Document) PasteFix(number int) string {
	for line := range strings.Lines(d.Text) {
		number--
		switch {
		case number != 0:
		case strings.Contains(line, "\u00a0"):
			return "this line has a no-break space: type a plain space in its place"
		case strings.ContainsAny(line, "\ufeff\u200b"):
			return "this line has an invisible character: delete the line and type it again"
		case strings.ContainsAny(line, "“”‘’") && !strings.ContainsAny(line, `"'`):
			return "this line has curly quotes: type straight ones in their place"
		}
	}
	return ""
}
