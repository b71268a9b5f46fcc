package document

import (
	"slices"
	"strings"
)

// Element is a stretch of text between tags, such as <task> and </task>.
type Element struct {
	Span              // with its tags
	Attributes string // as written
	Inner      string
}

// Elements returns the outermost elements of a name, in any letter case. The text need not be XML:
// it may hold a bare < or &, and an element that is never closed ends where the next one starts.
// A tag counts only at the start of a line or next to another tag, and not in fenced code.
func Elements(text, name string) []Element {
	tags := tagsIn(text, name)
	var elements []Element
	from := 0 // a fence inside an element ends with it
	for i := 0; i < len(tags); i++ {
		open := tags[i]
		if open.closes {
			continue
		}
		if lines := Lines(text[from:open.End] + "-->"); lines[len(lines)-1].Kind != Prose {
			continue
		}
		end := Span{len(text), len(text)}
		if last := closingTag(tags, i); last > 0 {
			end, i = tags[last].Span, last
		} else if next := slices.IndexFunc(tags[i+1:], func(t tag) bool { return !t.closes }); next >= 0 {
			end = Span{tags[i+1+next].Start, tags[i+1+next].Start}
		}
		elements = append(elements, Element{Span{open.Start, end.End}, text[open.Start+1+len(name) : open.End-1], text[open.End:end.Start]})
		from = end.End
	}
	return elements
}

type tag struct {
	Span
	closes bool
}

func tagsIn(text, name string) []tag {
	var tags []tag
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text[at:], '<')
		if skipped < 0 {
			return tags
		}
		at += skipped
		rest, closes := strings.CutPrefix(text[at+1:], "/")
		if len(rest) <= len(name) || !strings.EqualFold(rest[:len(name)], name) || strings.IndexByte("> \t\r\n", rest[len(name)]) < 0 {
			continue
		}
		before := strings.TrimRight(text[:at], " \t")
		placed := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ">")
		if length := strings.IndexByte(text[at:], '>'); length > 0 && (placed || closes && !strings.HasPrefix(text[at+length+1:], "`")) {
			tags = append(tags, tag{Span{at, at + length + 1}, closes})
			at += length
		}
	}
}

// closingTag returns the index of the tag that closes the one at an index, or 0.
func closingTag(tags []tag, at int) int {
	depth := 0
	for i := at; i < len(tags); i++ {
		if !tags[i].closes {
			depth++
		} else if depth--; depth == 0 {
			return i
		}
	}
	return 0
}
