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
	closers := closingTags(tags)
	from, hiddenTo := 0, 0 // a fence inside an element ends with it
	for i := 0; i < len(tags); i++ {
		open := tags[i]
		if open.closes || open.Start < hiddenTo {
			continue
		}
		if lines := Lines(text[from:open.End] + "-->"); lines[len(lines)-1].Kind != Prose {
			start, until := hiding(lines)
			rest, _, _ := strings.Cut(text[open.End:], until)
			from, hiddenTo = from+start, open.End+len(rest)
			continue
		}
		end := Span{len(text), len(text)}
		if last := closers[i]; last > 0 {
			end, i = tags[last].Span, last
		} else if next := slices.IndexFunc(tags[i+1:], func(t tag) bool { return !t.closes }); next >= 0 {
			end = Span{tags[i+1+next].Start, tags[i+1+next].Start}
		}
		elements = append(elements, Element{
			Span{open.Start, end.End}, text[open.Start+1+len(name) : open.End-1], text[open.End:end.Start],
		})
		from = end.End
	}
	return elements
}

// hiding returns where the code that hides the last line starts, or 0, and a text before which it
// cannot end. With those, many hidden tags cost one reading.
func hiding(lines []Line) (start int, until string) {
	last := lines[len(lines)-1]
	if last.Block == nil {
		return 0, "--" // as a comment and the front matter end
	}
	fence := lines[last.Block.Line-1]
	if marks := len(fence.Text) - len(strings.TrimLeft(fence.Text, "`~")); marks > 0 {
		until = fence.Text[:marks]
	}
	return fence.Start, until
}

type tag struct {
	Span
	closes bool
}

func tagsIn(text, name string) []tag {
	var tags []tag
	end := 0 // after the next ">"
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text[at:], '<')
		if skipped < 0 {
			return tags
		}
		at += skipped
		rest, closes := strings.CutPrefix(text[at+1:], "/")
		if len(rest) <= len(name) || !strings.EqualFold(rest[:len(name)], name) ||
			strings.IndexByte("> \t\r\n", rest[len(name)]) < 0 {
			continue
		}
		before := strings.TrimRight(text[:at], " \t")
		placed := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ">")
		if end <= at {
			end = at + strings.IndexByte(text[at:], '>') + 1
			if end == at {
				return tags
			}
		}
		if placed || closes && !strings.HasPrefix(text[end:], "`") {
			tags = append(tags, tag{Span{at, end}, closes})
			at = end - 1
		}
	}
}

// closingTags returns for each tag the index of the one that closes it, or 0.
func closingTags(tags []tag) []int {
	closers := make([]int, len(tags))
	var open []int
	for i, t := range tags {
		if last := len(open) - 1; !t.closes {
			open = append(open, i)
		} else if last >= 0 {
			closers[open[last]], open = i, open[:last]
		}
	}
	return closers
}
