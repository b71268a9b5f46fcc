package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// lines is a text with the offset of each line. In the protocol a line ends in LF, CRLF or CR, and
// columns count UTF-16 code units.
type lines struct {
	text   string
	starts []int
}

func linesOf(text string) lines {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return lines{text, starts}
}

// line returns a line, counted from 0, without its end.
func (l lines) line(number int) string {
	if number+1 < len(l.starts) {
		return strings.TrimRight(l.text[l.starts[number]:l.starts[number+1]], "\r\n")
	}
	return l.text[l.starts[len(l.starts)-1]:]
}

// locate returns a position's line and its byte in that. One beyond a line or the text is at its end.
func (l lines) locate(at protocol.Position) (number, column int) {
	number = min(int(at.Line), len(l.starts)-1)
	line, units := l.line(number), 0
	for i, r := range line {
		if number == int(at.Line) && units >= int(at.Character) {
			return number, i
		}
		units += utf16.RuneLen(r)
	}
	return number, len(line)
}

func (l lines) offset(at protocol.Position) int {
	number, column := l.locate(at)
	return l.starts[number] + column
}

func (l lines) replace(old protocol.Range, text string) lines {
	start := l.offset(old.Start)
	return linesOf(l.text[:start] + text + l.text[max(start, l.offset(old.End)):])
}

// span returns the range between two bytes of a line.
func (l lines) span(number, start, end int) protocol.Range {
	position := func(column int) protocol.Position {
		at := protocol.Position{Line: uint32(number)}
		for _, r := range l.line(number)[:column] {
			at.Character += uint32(utf16.RuneLen(r))
		}
		return at
	}
	return protocol.Range{Start: position(start), End: position(end)}
}

// mark returns the range of a word on a line counted from 1, or of the line's text if the word is not there.
func (l lines) mark(number int, word string) protocol.Range {
	number = min(max(number, 1), len(l.starts)) - 1
	line := l.line(number)
	if word == "" || !strings.Contains(line, word) {
		word = strings.TrimSpace(line)
	}
	start := strings.Index(line, word)
	return l.span(number, start, start+len(word))
}
