package fault

import (
	"go/scanner"
	gotoken "go/token"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// class is what a token is.
type class int8

const (
	mark class = iota
	word
	number
	quoted
	pattern
	opaque
	comment
	directive
)

type token struct {
	class      class
	text       string
	start, end int
	line       int
	// broke says that a line ends between the token before and this one.
	broke bool
	// implied tokens are the braces and semicolons that the layout adds. They take no room.
	implied bool
	// pair is the other bracket of a bracket, and parent the innermost bracket that is open. Both are indexes.
	pair, parent int
	// angle is the other end of a list of type arguments, or 0.
	angle int
	// block says that a brace opens statements rather than data.
	block bool
	role  role
	// within is the innermost function whose body holds the token.
	within *function
}

const byteOrderMark = "\xef\xbb\xbf"

// scanned holds the tokens of a file, with its comments and directives apart.
type scanned struct {
	language *language
	source   string
	tokens   []token
	asides   []token
	// line is the number of the line that holds the byte at counted.
	line, counted int
}

func scan(l *language, source string) (*scanned, bool) {
	s := &scanned{language: l, source: source, line: 1}
	if l.lexer == nil {
		return s, s.scanGo()
	}
	return s, s.scanWithChroma()
}

func (s *scanned) add(c class, start, end int) {
	s.line += strings.Count(s.source[s.counted:start], "\n")
	s.counted = start
	t := token{class: c, text: s.source[start:end], start: start, end: end, line: s.line}
	if c == comment || c == directive {
		s.asides = append(s.asides, t)
		return
	}
	if c == opaque {
		t.text = "<" + t.text // so that no markup passes for a bracket or a keyword
	}
	if n := len(s.tokens); n > 0 {
		gap := s.source[s.tokens[n-1].end:start]
		t.broke = strings.Contains(gap, "\n") && !strings.HasPrefix(strings.TrimLeft(gap, " \t"), `\`)
	}
	s.tokens = append(s.tokens, t)
}

func (s *scanned) scanGo() bool {
	var lexer scanner.Scanner
	positions := gotoken.NewFileSet().AddFile("", -1, len(s.source))
	lexer.Init(positions, []byte(s.source), nil, scanner.ScanComments)
	for {
		position, kind, text := lexer.Scan()
		start := positions.Offset(position)
		rest := s.source[start:]
		switch {
		case kind == gotoken.EOF || lexer.ErrorCount > 0:
			return lexer.ErrorCount == 0
		case kind == gotoken.SEMICOLON && text == "\n":
			s.tokens = append(s.tokens, impliedAfter(s.tokens, ";"))
		// The scanner drops carriage returns from comments and raw strings, so their lengths come from the source.
		case kind == gotoken.COMMENT && rest[1] == '*':
			s.add(comment, start, start+2+strings.Index(rest[2:], "*/")+2)
		case kind == gotoken.COMMENT:
			line, _, _ := strings.Cut(rest, "\n")
			s.add(comment, start, start+len(line))
		case kind == gotoken.STRING && rest[0] == '`':
			s.add(quoted, start, start+1+strings.IndexByte(rest[1:], '`')+1)
		case kind == gotoken.STRING || kind == gotoken.CHAR:
			s.add(quoted, start, start+len(text))
		case kind == gotoken.IDENT || kind.IsKeyword():
			s.add(word, start, start+len(text))
		case kind.IsLiteral():
			s.add(number, start, start+len(text))
		default:
			s.add(mark, start, start+len(kind.String()))
		}
	}
}

// scanWithChroma asks chroma only where strings and comments are.
// Its lexers disagree on where operators and numbers end, so the code between is split here.
func (s *scanned) scanWithChroma() (ok bool) {
	defer func() { ok = recover() == nil && ok }() // chroma panics when a lexer loses its way
	at := len(s.source) - len(strings.TrimPrefix(s.source, byteOrderMark))
	text := evenedOut(s.source[at:])
	next, err := s.language.lexer().Tokenise(&chroma.TokeniseOptions{State: "root"}, text+"\n")
	if err != nil {
		return false
	}
	current, start, holes, base := mark, at, 0, at
	for t := next(); t != chroma.EOF && at < len(s.source); t = next() {
		if t.Value == "" {
			continue
		}
		value := t.Value[:min(len(t.Value), len(s.source)-at)]
		if !strings.HasPrefix(text[at-base:], value) || t.Type == chroma.Error && strings.ContainsAny(value, "\"'`/") {
			return false
		}
		c := classOf(t)
		if holes > 0 || t.Type == chroma.StringInterpol && current == pattern {
			c = current
		}
		if t.Type == chroma.StringInterpol {
			holes = max(0, holes+strings.Count(value, "{")-strings.Count(value, "}"))
		}
		if c != current {
			s.addRun(current, start, at)
			current, start = c, at
		}
		at += len(value)
	}
	s.addRun(current, start, at)
	return at == len(s.source) && holes == 0
}

// evenedOut removes carriage returns and broken characters, and keeps every other byte in its place.
func evenedOut(source string) string {
	text := []byte(strings.NewReplacer("\\\r\n", " \\\n", "\r\n", " \n").Replace(source))
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			text[at] = '_'
		}
		at += size
	}
	return string(text)
}

func classOf(t chroma.Token) class {
	switch {
	case t.Type == markup:
		return opaque
	case t.Type == aside:
		return directive
	case t.Type.InCategory(chroma.Comment), t.Type == chroma.StringDoc && t.Value[0] == '/':
		return comment
	case t.Type == chroma.StringRegex:
		return pattern
	case t.Type == chroma.StringSymbol && t.Value[0] != ':':
		return mark
	case t.Type.InSubCategory(chroma.String):
		return quoted
	}
	return mark
}

const commonMarks = "== != <= >= && || ++ -- += -= *= /= %= |= &= ^= << >> <<= >>= -> => :: ... "

func (s *scanned) addRun(c class, start, end int) {
	if c != mark {
		if start < end {
			s.add(c, start, end)
		}
		return
	}
	for start < end {
		rest := s.source[start:end]
		size := 1
		switch b := rest[0]; {
		case b <= ' ' || b == '\\' && s.language != php:
		case isDigit(b) || b == '.' && len(rest) > 1 && isDigit(rest[1]) && s.startsFraction(start):
			size = numberSize(rest)
			s.add(number, start, start+size)
		case isLetter(b) || b == '\'' || b == '`' || b == '@' && s.language == ruby:
			size = s.wordSize(rest)
			s.add(word, start, start+size)
		default:
			size = s.markSize(rest)
			s.add(mark, start, start+size)
		}
		start += size
	}
}

func (s *scanned) startsFraction(at int) bool {
	return at == 0 || strings.IndexByte(" \t\n(=,*+-/<>[", s.source[at-1]) >= 0
}

func (s *scanned) wordSize(text string) int {
	if text[0] == '`' {
		return strings.IndexByte(text[1:], '`') + 2
	}
	size := 1
	for size < len(text) && (isLetter(text[size]) || isDigit(text[size])) {
		size++
	}
	rest := text[size:]
	if s.language == ruby && rest != "" && (rest[0] == '?' || rest[0] == '!') && !strings.HasPrefix(rest[1:], "=") {
		size++
	}
	return size
}

func (s *scanned) markSize(text string) int {
	for size := min(3, len(text)); size > 1; size-- {
		if strings.ContainsAny(text[:size], " ()[]{},;") {
			continue
		}
		if strings.Contains(" "+commonMarks+s.language.marks+" ", " "+text[:size]+" ") {
			return size
		}
	}
	return 1
}

func numberSize(text string) int {
	size := 1
	for ; size < len(text); size++ {
		b, digitFollows := text[size], size+1 < len(text) && isDigit(text[size+1])
		exponent := (b == '+' || b == '-') && text[size-1]|' ' == 'e' && !strings.HasPrefix(text, "0x")
		if joins := digitFollows && (b == '.' || b == '\'' || exponent); !joins && !isLetter(b) && !isDigit(b) {
			break
		}
	}
	return size
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool {
	return 'a' <= b|' ' && b|' ' <= 'z' || b == '_' || b == '$' || b >= utf8.RuneSelf
}
