package document

import (
	"slices"
	"strings"
)

// CodeBlock is a stretch of fenced code.
type CodeBlock struct {
	Line     int // of its opening fence
	Language string
	// Unclosed marks a block with no closing fence of its own. It runs to the end of the text, or
	// through the next block.
	Unclosed bool

	marks string // of its opening fence
}

// mostFencesInside bounds a search for a closing fence that may be repeated for every block.
const mostFencesInside = 200

// fence is a line that could open or close code.
type fence struct {
	line, indent int
	marks, info  string
}

// UnclosedFence returns the marks that would close the code block in which a text ends, or "" if it ends in none.
func UnclosedFence(text string) string {
	lines := Lines(text)
	if len(lines) == 0 {
		return ""
	}
	block := lines[len(lines)-1].Block
	if block == nil || !block.Unclosed {
		return ""
	}
	return block.marks
}

func startsWithFence(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

func fencesIn(lines []Line) []fence {
	var fences []fence
	for i, line := range lines {
		text := line.Content
		if line.Level > 0 || !startsWithFence(text) {
			continue
		}
		if info := strings.TrimLeft(text, text[:1]); !strings.Contains(info, text[:1]) {
			language, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(info)), " ")
			indent := line.Indent + len(strings.TrimSpace(line.Text)) - len(text)
			fences = append(fences, fence{i, indent, text[:len(text)-len(info)], language})
		}
	}
	return fences
}

// rivals reports whether a later fence is of a kind and in a place to close this one.
func (f fence) rivals(later fence) bool {
	return strings.HasPrefix(later.marks, f.marks) && later.indent < f.indent+4
}

// markCode marks the block that the first fence opens, and returns the index after it.
func markCode(lines []Line, fences []fence) int {
	open := fences[0]
	last, closed := closerOf(fences)
	if last < 0 {
		last = len(lines) - 1
	}
	if !closed && open.indent > 0 { // the end of a list item ends its code
		outside := func(line Line) bool { return !line.Blank() && line.Indent < open.indent }
		if at := slices.IndexFunc(lines[open.line+1:last+1], outside); at >= 0 {
			last = open.line + at
		}
	}
	block := &CodeBlock{Line: lines[open.line].Number, Language: open.info, Unclosed: !closed, marks: open.marks}
	for i := open.line; i <= last; i++ {
		lines[i].Kind, lines[i].Block = Code, block
	}
	lines[open.line].Kind = Fence
	if closed {
		lines[last].Kind = Fence
	}
	return last + 1
}

// closerOf returns the line that ends the first fence's block, or -1, and whether that line was
// meant for it.
func closerOf(fences []fence) (line int, own bool) {
	open, later := fences[0], fences[1:]
	if open.indent > 0 { // left open, it ends with its list item, and the next would search again
		later = later[:min(len(later), mostFencesInside)]
	}
	first := slices.IndexFunc(later, func(f fence) bool { return open.rivals(f) && f.info == "" })
	if first < 0 {
		return -1, false
	}
	nests := slices.ContainsFunc(later[:first], open.rivals)
	if nests || open.holdsMarkdown() {
		if line, ok := nestedCloser(open, later); ok {
			return line, true
		}
	}
	return later[first].line, !nests
}

func (f fence) holdsMarkdown() bool { return f.info == "markdown" || f.info == "md" }

// nestedCloser reads fences of one length as nested. A fence with a language always opens. Of the
// bare ones after it, one closes it and pairs are blocks, so an even number has one to spare for
// the block around it.
func nestedCloser(open fence, later []fence) (int, bool) {
	depth := 1
	var bare []int
	for i := 0; i <= min(len(later), mostFencesInside); i++ {
		if i < len(later) && !open.rivals(later[i]) {
			continue
		}
		if i < len(later) && later[i].info == "" {
			bare = append(bare, later[i].line)
			continue
		}
		switch odd := len(bare)%2 == 1; {
		case odd && depth == 1:
			return bare[0], true
		case odd:
			depth--
		case len(bare) > 0 && depth == 2:
			return bare[1], true
		case len(bare) > 0 && depth > 2:
			depth -= 2
		}
		depth, bare = depth+1, bare[:0]
	}
	return 0, false
}
