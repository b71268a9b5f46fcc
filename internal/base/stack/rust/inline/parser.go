package inline

import (
	"bytes"
	"slices"
	"strings"
)

// block is a file, or the inside of the braces of a module or an impl.
type block struct {
	source     []byte // the whole file
	start, end int
	items      []item
	testOnly   bool // it says #![cfg(test)]
}

// item is a Rust item with its attributes and doc comments, an inner attribute or a loose comment.
type item struct {
	start, end int
	test       bool
	module     bool
	macros     bool   // it defines macros for the items below it
	header     string // "mod name" or "impl Type"
	condition  string // its cfg attributes
	imports    string // the declaration, if it is a use
	body       *block // set if it is code that may hold tests
}

func (b *block) text(it item) []byte { return b.source[it.start:it.end] }

// maxDepth bounds recursion on input that is not real code.
const maxDepth = 64

type parser struct {
	source []byte
	tokens []token
}

func parse(source []byte) *block {
	p := parser{source: source, tokens: lex(source)}
	file := p.block(0, len(p.tokens), 0)
	file.end = len(source)
	return file
}

// block reads the items in tokens[at:limit].
func (p *parser) block(at, limit, depth int) *block {
	b := &block{source: p.source}
	comments := 0 // how many of the last items are loose comments
	for at < limit {
		start := p.tokens[at].start
		switch {
		case p.tokens[at].kind == comment:
			b.items = append(b.items, item{start: start, end: p.tokens[at].end})
			comments++
			at++
			continue
		case p.word(at) == "#" && p.word(at+1) == "!" && p.word(at+2) == "[":
			end := p.skip(at+2, limit)
			b.testOnly = b.testOnly || marksTest(p.words(at+3, end-1))
			b.items = append(b.items, item{start: start, end: p.tokens[end-1].end})
			at = end
		default:
			var it item
			it, at = p.item(at, limit, depth)
			it.test = it.test || b.testOnly
			for ; it.test && comments > 0 && p.introduces(b.items[len(b.items)-1], it); comments-- {
				it.start = b.items[len(b.items)-1].start
				b.items = b.items[:len(b.items)-1]
			}
			if it.test {
				it.body = nil
			}
			b.items = append(b.items, it)
		}
		comments = 0
	}
	return b
}

// introduces reports whether a loose comment stands directly above an item and is about it.
func (p *parser) introduces(remark, it item) bool {
	text := p.source[remark.start:remark.end]
	return (hasPrefix(text, "//") || hasPrefix(text, "/*")) && !hasPrefix(text[2:], "!") &&
		bytes.Count(p.source[remark.end:it.start], []byte("\n")) < 2
}

// item reads one item and returns the index of the token after it.
func (p *parser) item(at, limit, depth int) (item, int) {
	it := item{start: p.tokens[at].start}
	at = p.attributes(&it, at, limit)
	if at < limit && p.word(at) == "pub" {
		if at++; at < limit && p.word(at) == "(" {
			at = p.skip(at, limit)
		}
	}
	end, brace := p.itemEnd(at, limit)

	switch keyword := p.word(at); {
	case at == limit:
	case keyword == "macro_rules":
		it.macros = true
	case keyword == "use":
		it.imports = p.phrase(at, end)
	case keyword == "mod" && brace < 0:
		it.module, it.header = true, p.phrase(at, end-1)
	case brace < 0 || p.word(end-1) != "}" || end-1 == brace || depth >= maxDepth:
	case keyword == "mod", keyword == "impl" && !slices.Contains(p.words(at, brace), "for"):
		it.module, it.header = keyword == "mod", p.phrase(at, brace)
		it.body = p.block(brace+1, end-1, depth+1)
		it.body.start, it.body.end = p.tokens[brace].end, p.tokens[end-1].start
		it.test = it.test || it.body.testOnly
	}

	// A comment on the item's last line goes with it.
	if end < limit && p.tokens[end].kind == comment &&
		!bytes.Contains(p.source[p.tokens[end-1].end:p.tokens[end].start], []byte("\n")) {
		end++
	}
	it.end = p.tokens[end-1].end
	return it, end
}

// attributes reads outer attributes and comments into it and returns the index after them.
func (p *parser) attributes(it *item, at, limit int) int {
	var condition []byte
	for at < limit {
		if p.tokens[at].kind != other {
			at++
			continue
		}
		if at+1 == limit || p.word(at) != "#" || p.word(at+1) != "[" {
			break
		}
		end := p.skip(at+1, limit)
		it.test = it.test || marksTest(p.words(at+2, end-1))
		switch p.word(at + 2) {
		case "cfg":
			condition = append(condition, p.phrase(at, end)+"\n"...)
		case "macro_use":
			it.macros = true
		}
		at = end
	}
	it.condition = string(condition)
	return at
}

// itemEnd returns the index after the item that starts at at, and that of its body's brace or -1.
func (p *parser) itemEnd(at, limit int) (end, brace int) {
	// Braces in a value, as in `const A: T = if b { c } else { d };`, end nothing.
	isValue := p.word(at) == "static" ||
		p.word(at) == "const" && !slices.Contains([]string{"fn", "unsafe", "async", "extern"}, p.word(at+1))
	for at < limit {
		end = p.skip(at, limit)
		switch p.word(at) {
		case ";":
			return end, -1
		case "{":
			// These follow `use a::{b}` and a constant among generic arguments.
			if !isValue && (end == limit || !slices.Contains([]string{";", ">", ","}, p.word(end))) {
				return end, at
			}
		}
		at = end
	}
	return limit, -1
}

// skip returns the index after the token at at or, if that opens a bracket, after its partner.
func (p *parser) skip(at, limit int) int {
	for depth := 0; at < limit; at++ {
		switch p.source[p.tokens[at].start] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth <= 0 {
			return at + 1
		}
	}
	return limit
}

func (p *parser) word(at int) string {
	if at >= len(p.tokens) {
		return ""
	}
	return string(p.source[p.tokens[at].start:p.tokens[at].end])
}

// words returns tokens[at:end] without comments.
func (p *parser) words(at, end int) []string {
	var words []string
	for ; at < end; at++ {
		if p.tokens[at].kind == other {
			words = append(words, p.word(at))
		}
	}
	return words
}

// phrase returns tokens[at:end] on one line, without comments.
func (p *parser) phrase(at, end int) string {
	var out strings.Builder
	for i := at; i < end; i++ {
		if p.tokens[i].kind != other {
			continue
		}
		if i > at && (p.tokens[i-1].end < p.tokens[i].start || p.tokens[i-1].kind != other) {
			out.WriteByte(' ')
		}
		out.WriteString(p.word(i))
	}
	return out.String()
}
