package document

import (
	"slices"
	"strings"
)

// SectionEnd returns the index of the next heading of the same or a higher level than the one at an index.
func SectionEnd(lines []Line, heading int) int {
	ends := func(line Line) bool { return line.IsHeading() && line.Level <= lines[heading].Level }
	if next := slices.IndexFunc(lines[heading+1:], ends); next >= 0 {
		return heading + 1 + next
	}
	return len(lines)
}

// LinesWithUnderlines is Lines for files that also have headings with === or --- below them. Plans and boards have
// none: their authors mean such dashes as a rule.
func LinesWithUnderlines(text string) []Line {
	lines := Lines(text)
	for i := 1; i < len(lines); i++ {
		above := &lines[i-1]
		isPlainText := !above.Blank() && !above.Item && above.Indent == 0 && above.Level == 0
		if isPlainText && lines[i].Kind == Prose {
			above.Level = underlineLevel(strings.TrimSpace(lines[i].Text))
			above.Underlined = above.Level > 0
		}
	}
	return lines
}

// underlineLevel returns the level of the heading that a line underlines, or 0.
func underlineLevel(text string) int {
	switch {
	case len(text) < 3:
		return 0
	case strings.Trim(text, "=") == "":
		return 1
	case strings.Trim(text, "-") == "":
		return 2
	}
	return 0
}
