package fault

import "strings"

// laidOut returns the tokens with the braces and semicolons that line ends, indentation and `end` stand for.
func (s *scanned) laidOut() []token {
	switch s.language.layout {
	case byLines:
		return s.withSemicolons()
	case byIndentation:
		return s.withIndentedBlocks()
	case byEnd:
		return s.withEndedBlocks()
	}
	return s.tokens
}

func impliedAfter(tokens []token, text string) token {
	t := token{text: text, implied: true, line: 1}
	if n := len(tokens); n > 0 {
		t.start, t.end, t.line = tokens[n-1].end, tokens[n-1].end, tokens[n-1].line
	}
	return t
}

func imply(tokens []token, texts ...string) []token {
	for _, text := range texts {
		tokens = append(tokens, impliedAfter(tokens, text))
	}
	return tokens
}

func endsOperand(t token) bool {
	return t.class == word && !leaders[t.text] || t.class > word || closers[t.text]
}

var (
	lineEnders     = setOf("++ -- !! return const > >> ? !")
	lineContinuers = setOf("else catch finally instanceof as extends implements")
	lineStarters   = setOf("++ -- ! @ #")
	kotlinStarters = setOf("( [ - + ::")
)

func (s *scanned) withSemicolons() []token {
	var out []token
	var open []int
	header := false // the last token closed the parentheses of an if or a loop
	for i, t := range s.tokens {
		if t.broke && !header && (len(open) == 0 || s.tokens[open[len(open)-1]].text == "{") && s.endsLine(i) {
			out = imply(out, ";")
		}
		header = false
		if openers[t.text] {
			open = append(open, i)
		} else if n := len(open); closers[t.text] && n > 0 {
			at := open[n-1]
			header = t.text == ")" && at > 0 && controls[s.tokens[at-1].text] && (at < 2 || s.tokens[at-2].text != ".")
			open = open[:n-1]
		}
		out = append(out, t)
	}
	return out
}

func (s *scanned) endsLine(i int) bool {
	last, next := s.tokens[i-1], s.tokens[i]
	attached := i > 1 && s.tokens[i-2].end == last.start
	ends := endsOperand(last) || last.text == "return" || attached && (lineEnders[last.text] || last.class == word) ||
		last.text == "const" || attached && last.text == "*" && s.tokens[i-2].text == "."
	if next.class == mark {
		return ends && (lineStarters[next.text] || s.language == kotlin && kotlinStarters[next.text])
	}
	if s.language == kotlin && next.text == "else" && i+1 < len(s.tokens) && s.tokens[i+1].text == "->" {
		return ends
	}
	return ends && next.class != opaque && !lineContinuers[next.text]
}

var pythonHeads = setOf("def class if elif else for while try except finally with async match case")

func (s *scanned) withIndentedBlocks() []token {
	var out []token
	var indents []int // of the headers of the open blocks
	depth, head := 0, 0
	closeBlocks := func(indent int) {
		if n := len(out); n > 0 && out[n-1].text != ";" && out[n-1].text != "{" {
			out = imply(out, ";")
		}
		for len(indents) > 0 && indents[len(indents)-1] >= indent {
			indents, out = indents[:len(indents)-1], imply(out, "}", ";")
		}
	}
	indent, inHeader := 0, false
	for i, t := range s.tokens {
		if i == 0 || t.broke && depth == 0 {
			head, indent, inHeader = i, len(indentAt(s.source, t.start)), pythonHeads[t.text]
			closeBlocks(indent)
		}
		switch {
		case openers[t.text]:
			depth++
		case closers[t.text]:
			depth--
		case t.text == "=" && depth == 0:
			inHeader = false
		case t.text == ":" && depth == 0 && inHeader && (i > head+1 || s.tokens[head].text != "match"):
			t.text, t.block, inHeader = "{", true, false
			indents = append(indents, indent)
		}
		out = append(out, t)
	}
	closeBlocks(0)
	return out
}

// indentAt returns the white space that starts the line which holds an offset.
func indentAt(source string, offset int) string {
	line := source[strings.LastIndexByte(source[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

var (
	rubyHeads     = setOf("def class module case for")
	rubyModifiers = setOf("if unless while until")
	rubyBranches  = setOf("elsif when in rescue")
)

func (s *scanned) withEndedBlocks() []token {
	var out []token
	var open []string // brackets, and keywords whose header has not ended
	top := func() string {
		if len(open) == 0 {
			return "{"
		}
		return open[len(open)-1]
	}
	inHeader := func() bool { return !openers[top()] }
	openBlock := func() {
		open[len(open)-1], out = "{", imply(out, "{")
		out[len(out)-1].block = true
	}
	for i, t := range s.tokens {
		last, keyword := token{text: ";"}, t.text
		if i > 0 {
			last = s.tokens[i-1]
		}
		label := i+1 < len(s.tokens) && s.tokens[i+1].text == ":" && s.tokens[i+1].start == t.end
		if t.class == word && (members[last.text] || last.text == "def" || label) {
			keyword = ""
		}
		ends := endsOperand(last) || last.text == "return" || last.text == "raise" || last.text == "yield" ||
			last.text == "case" || last.class == word && i > 1 && members[s.tokens[i-2].text]
		breaks := t.broke && (ends || top() == "def" && last.text != ",") && !members[t.text]
		if inHeader() && (breaks || keyword == ";" || keyword == "then") {
			openBlock()
		} else if breaks && top() == "{" && t.text != "}" {
			out = imply(out, ";")
		}
		starts := t.broke || !ends
		switch {
		case keyword == "then":
			continue
		case keyword == "=" && top() == "def" && (last.text == ")" || last.end < t.start):
			open = open[:len(open)-1]
		case rubyHeads[keyword], rubyModifiers[keyword] && starts:
			open = append(open, keyword)
		case rubyBranches[keyword] && (starts || keyword == "when") && len(open) > 0, keyword == "else" &&
			len(open) > 0:
			if inHeader() {
				openBlock()
			}
			out, open[len(open)-1] = imply(out, "}"), keyword
		case keyword == "begin", keyword == "do" && !inHeader(), openers[keyword]:
			open = append(open, keyword)
		case (keyword == "end" || closers[keyword]) && len(open) > 0:
			open = open[:len(open)-1]
		}
		if keyword == "end" {
			t.class, t.text = mark, "}"
		}
		out = append(out, t)
		if inHeader() && (keyword == "do" || keyword == "begin" || keyword == "else") {
			openBlock()
		}
	}
	return out
}
