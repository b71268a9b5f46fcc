package fault

import (
	"slices"
	"strings"
)

// file is a source file with its structure. Its tokens stand between two implied braces.
type file struct {
	*language
	source    string
	tokens    []token
	asides    []token
	functions []*function
	// scopeNames holds the name of each class or the like by its opening brace.
	scopeNames map[int]string
}

// span is the tokens from one index up to, but not including, another.
type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// maxDepth bounds every walk from a token outwards.
const maxDepth = 200

// read returns a file's tokens with their brackets paired.
func read(name string, source []byte) (*file, error) {
	l := languageOf(name)
	if l == nil {
		return nil, ErrLanguage
	}
	if len(source) > MaxSize {
		return nil, ErrTooLarge
	}
	// A carriage return alone ends a line too, and with it a comment. Every byte keeps its place.
	s, ok := scan(l, strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(source)))
	if !ok {
		return nil, ErrUnreadable
	}
	f := &file{language: l, source: s.source, asides: s.asides, scopeNames: map[int]string{}}
	f.tokens = imply(slices.Concat(imply(nil, "{"), s.laidOut()), "}")
	if !f.pairBrackets() {
		return nil, ErrUnreadable
	}
	return f, nil
}

func (f *file) pairBrackets() bool {
	open := []int{0}
	for i := 1; i < len(f.tokens); i++ {
		if len(open) == 0 || len(open) > maxDepth {
			return false
		}
		t, top := &f.tokens[i], open[len(open)-1]
		t.parent = top
		if openers[t.text] {
			open = append(open, i)
		} else if closers[t.text] {
			if strings.Index("([{", f.text(top)) != strings.Index(")]}", t.text) {
				return false
			}
			t.pair, t.parent, f.tokens[top].pair = top, f.tokens[top].parent, i
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// at returns a token, or an empty one beyond the file's ends.
func (f *file) at(i int) *token {
	if i < 0 || i >= len(f.tokens) {
		return &token{}
	}
	return &f.tokens[i]
}

func (f *file) text(i int) string {
	if i < 0 || i >= len(f.tokens) {
		return ""
	}
	return f.tokens[i].text
}

// keyword returns a token's text, unless it names a member and so is no keyword.
func (f *file) keyword(i int) string {
	if f.at(i).class == word && f.isMember(i) {
		return ""
	}
	return f.text(i)
}

func (f *file) isMember(i int) bool {
	return members[f.text(i-1)] || f.text(i-1) == "->" && (f.language == php || f.language == cFamily)
}

func (f *file) isName(i int) bool {
	return f.at(i).class == word && !leaders[f.keyword(i)]
}

func (f *file) endsOperand(i int) bool {
	return endsOperand(*f.at(i)) || f.isName(i)
}

// spaced reports whether there is room between a token and the one before.
func (f *file) spaced(i int) bool {
	return f.at(i-1).end < f.at(i).start
}

// next returns the token after i, or after the brackets that i opens.
func (f *file) next(i int) int {
	return max(i, f.at(i).pair, f.at(i).angle) + 1
}

// previous returns the token before i, or the opening of the brackets that close there.
func (f *file) previous(i int) int {
	t := f.at(i - 1)
	if closers[t.text] {
		return t.pair
	}
	if t.angle > 0 && t.angle < i {
		return t.angle
	}
	return i - 1
}

// maxSteps bounds a walk along one expression or header, so that no input costs quadratic time.
const maxSteps = 400

// find returns the first token from i on that stops the walk, or else the bracket that closes around i.
// It steps over brackets.
func (f *file) find(i int, stops func(int) bool) int {
	for steps := 0; i < len(f.tokens)-1 && !closers[f.text(i)] && !stops(i); steps++ {
		if steps > maxSteps {
			return f.at(f.at(i).parent).pair
		}
		i = f.next(i)
	}
	return min(i, len(f.tokens)-1)
}

// until is find for the first of some texts.
func (f *file) until(i int, texts ...string) int {
	return f.find(i, func(j int) bool { return slices.Contains(texts, f.keyword(j)) })
}

// has reports whether one of the texts stands in a span, outside any brackets.
func (f *file) has(s span, texts set) bool {
	return f.find(s.from, func(i int) bool { return i >= s.to || texts[f.keyword(i)] }) < s.to
}

// mentions reports whether one of the texts stands near the start of a span, in brackets or not.
func (f *file) mentions(s span, texts set) bool {
	for i := s.from; i < min(s.to, s.from+maxSteps); i++ {
		if texts[f.text(i)] {
			return true
		}
	}
	return false
}

func (f *file) inside(open int) span {
	return span{open + 1, f.at(open).pair}
}

// written returns a span as the source has it.
func (f *file) written(s span) string {
	if s.size() <= 0 {
		return ""
	}
	return f.source[f.at(s.from).start:f.at(s.to-1).end]
}

// split returns the parts of a span between its commas.
func (f *file) split(s span) []span {
	var parts []span
	for s.size() > 0 {
		end := min(s.to, f.find(s.from, func(i int) bool { return i >= s.to || f.text(i) == "," }))
		parts, s.from = append(parts, span{s.from, end}), end+1
	}
	return parts
}

var statementMarks = setOf("* # @ [ ~")

// startsStatement reports whether a statement or a declaration starts at i.
func (f *file) startsStatement(i int) bool {
	t := f.at(i)
	if i == 0 || t.text == ";" || closers[t.text] || f.text(t.parent) != "{" {
		return false
	}
	switch f.text(i - 1) {
	case ";", "{":
		return true
	case "}":
		if lineContinuers[t.text] || f.language == ruby {
			return false
		}
		return t.class != mark && f.at(f.at(i-1).pair).block ||
			t.broke && f.layout == bySemicolons && (t.class == word || statementMarks[t.text])
	case ":":
		return t.broke && f.at(t.parent).block && f.layout <= byLines
	}
	return false
}

// statementStart returns the start of the statement, or of the brackets' contents, that i stands in.
func (f *file) statementStart(i int) int {
	for steps := 0; steps < maxSteps && i > f.at(i).parent+1 && !f.startsStatement(i); steps++ {
		i = f.previous(i)
	}
	return i
}

// expressionStart returns the start of the expression that ends before i.
func (f *file) expressionStart(i int) int {
	for steps := 0; steps < maxSteps && i > f.at(i).parent+1 && !f.startsStatement(i); steps++ {
		last := f.keyword(i - 1)
		if separators[last] || assignments[last] || conditions[last] || last == "->" && !f.isMember(i) ||
			last == ")" && controls[f.keyword(f.previous(i)-1)] {
			break
		}
		i = f.previous(i)
	}
	return i
}

// callee returns the names, joined by dots, of what the parenthesis at open calls, and the first token of them.
func (f *file) callee(open int) (name string, start int) {
	i := open
	if f.at(i-1).angle > 0 {
		i = f.previous(i)
	}
	if f.text(i-1) == "!" && f.language == rust {
		i--
	}
	start = open
	for steps := 0; steps < 12 && f.at(i-1).class == word && (f.isName(i-1) || builtIn[f.text(i-1)]); steps++ {
		name, start = strings.TrimSuffix(f.text(i-1)+"."+name, "."), i-1
		if !f.isMember(start) {
			break
		}
		if i = start - 1; f.text(i-1) == ")" {
			i = f.previous(i)
		}
	}
	return name, start
}

var builtIn = setOf("print assert delete")

func lastName(dotted string) string {
	return dotted[strings.LastIndexByte(dotted, '.')+1:]
}
