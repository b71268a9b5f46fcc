package fault

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// SameCode reports whether two versions differ only in comments and formatting. In doubt it reports false.
func SameCode(name string, before, after []byte) bool {
	if bytes.Equal(before, after) {
		return Knows(name)
	}
	old, err := read(name, before)
	if err != nil {
		return false
	}
	now, err := read(name, after)
	return err == nil && slices.Equal(old.essence(), now.essence())
}

// instruction matches the comments that a compiler, an interpreter or a bundler obeys.
var instruction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^#!|//go:(?:[^g]|g[^e])|//\s*\+build|//(?:export|line|extern) |/\*line |` +
		`@ts-|///\s*<(?:reference|amd)|@jsx|@flow|[@#]__[A-Z_]+__|webpack[A-Z]|@vite|@(?:jest|vitest)-environment|` +
		`^#.*(?:coding[:=]|frozen.string.literal|warn_indent|shareable_constant_value|cython:)|\\u000[aAdD]|` +
		`(?:\\|\?\?/)\r?$`)
})

// essence returns all in a file that bears on what it does.
func (f *file) essence() []string {
	var parts []string
	asides := f.asides
	// The comment above `import "C"` is C.
	cgo := f.language == golang && slices.ContainsFunc(f.tokens, func(t token) bool { return t.text == `"C"` })
	for i, t := range f.tokens {
		for len(asides) > 0 && (asides[0].start < t.start || i == len(f.tokens)-1) {
			if a := asides[0]; a.class == directive || cgo || f.instructs(a.text) {
				parts = append(parts, strings.TrimRight(a.text, "\r\n"))
				if cgo {
					parts = append(parts, f.source[a.end:max(a.end, min(t.start, a.end+4))])
				}
			}
			asides = asides[1:]
		}
		if f.breakMatters(i) && len(parts) > 0 && parts[len(parts)-1] != ";" {
			parts = append(parts, ";")
		}
		switch {
		case f.isDocstring(i), t.text == ";" && f.isDocstring(i-1), f.isSpareComma(i), f.isSpareSemicolon(i):
		case f.isSpareParenthesis(i), t.text == ")" && f.isSpareParenthesis(t.pair):
		case f.language == ruby && f.spaceMatters(i):
			parts = append(parts, " "+t.text)
		case t.text == ";" && f.isScript() && !f.endsScriptLine(i):
			parts = append(parts, ";;")
		default:
			parts = append(parts, f.spelling(i))
		}
	}
	return parts
}

func (f *file) instructs(comment string) bool {
	// PHP's frameworks read annotations from comments, and Rust runs the examples in them.
	return instruction().MatchString(comment) || f.language == rust && strings.Contains(comment, "```") ||
		f.language == php && phpAnnotation().MatchString(comment)
}

var phpAnnotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@[A-Z]|^#\[`) })

func (f *file) isDocstring(i int) bool {
	open, value, _ := splitQuotes(f.text(i))
	return f.language == python && f.isLoneString(i) && !strings.ContainsAny(open, "fFtT") &&
		!strings.Contains(value, ">>>")
}

// spelling returns a token's text, with one style of quotes where the style means nothing.
func (f *file) spelling(i int) string {
	t := f.at(i)
	if t.class != quoted || f.characters {
		return t.text
	}
	open, value, _ := splitQuotes(t.text)
	special := `\"'`
	if f.language == ruby || f.language == php {
		special += "#$"
	}
	if prefix, ok := strings.CutSuffix(open, "'"); ok && !strings.ContainsAny(prefix+value, special) {
		return prefix + `"` + value + `"`
	}
	return t.text
}

// isSpareComma reports whether a comma ends a list that is the same without it.
func (f *file) isSpareComma(i int) bool {
	if f.text(i) != "," || !closers[f.text(i+1)] || f.text(i-1) == "," || openers[f.text(i-1)] {
		return false
	}
	open := f.at(i).parent
	switch {
	case f.text(open) == "{":
		return true
	case f.language == python || f.language == rust:
		// One element and a comma are a tuple.
		applied := f.endsOperand(open-1) && !pythonHeads[f.text(open-1)] && f.text(open-1) != "}" &&
			f.text(open-1) != "break"
		first := f.until(open+1, ",", "lambda", "|", "<")
		return first < i && f.text(first) == "," || applied == (f.text(open) == "(")
	}
	return f.language != cFamily && (f.language != cSharp || f.text(open) != "[")
}

// isSpareParenthesis reports whether one opens only so that a whole result or assigned value can span lines.
func (f *file) isSpareParenthesis(i int) bool {
	wraps := f.text(i) == "(" && (f.keyword(i-1) == "return" || f.text(i-1) == "=") && f.text(f.next(i)) == ";"
	if !wraps || f.language != python && !f.isScript() {
		return false
	}
	end := f.at(i).pair
	return end > i+1 && f.until(i+1, ",", "for", "async", "yield", ":=") >= end
}

// isSpareSemicolon reports whether a semicolon ends the last statement of a block in a language that needs none.
func (f *file) isSpareSemicolon(i int) bool {
	if f.text(i) != ";" || f.text(i+1) != "}" {
		return false
	}
	return f.language == golang || f.language == ruby || f.language == kotlin || f.isScript() && f.endsScriptLine(i)
}

// endsScriptLine reports whether a line end in the place of a semicolon would mean the same.
func (f *file) endsScriptLine(i int) bool {
	if f.text(i-1) == ")" && controls[f.keyword(f.previous(i)-1)] || f.text(i-1) == "else" ||
		f.text(f.at(i).parent) != "{" {
		return false
	}
	next := f.at(i + 1)
	return f.at(i).implied || next.text == "}" || next.class == word && !fieldModifiers[f.text(i-1)] &&
		!accessors[f.text(i-1)]
}

var (
	// joiners cannot end a statement, and followers cannot start one.
	joiners   = setOf("; ( [ { , = == != === !== && || + - / ?? => : += -= . ?: ->")
	followers = setOf("; ) ] } . ?. , && || ?: ? :")
)

// breakMatters reports whether a line end that the layout took for none may mean something all the same.
func (f *file) breakMatters(i int) bool {
	if f.layout != byLines && f.layout != byEnd || !f.at(i).broke || joiners[f.text(i-1)] {
		return false
	}
	if f.isScript() {
		return restricted[f.keyword(i-1)] && f.text(i) != "}" || steps[f.text(i)]
	}
	return !followers[f.text(i)] && (f.text(i-1) != ")" || !controls[f.keyword(f.previous(i)-1)])
}

var (
	restricted    = setOf("return throw yield break continue async")
	argumentMarks = setOf("- + * ** & :: / % << ?")
)

// spaceMatters reports whether Ruby may take a mark for the start of an argument, as in `f -1` and `f [1]`.
func (f *file) spaceMatters(i int) bool {
	if f.at(i-1).class != word || !f.spaced(i) || f.at(i).class != mark || f.at(i).implied {
		return false
	}
	text := f.text(i)
	return text == "(" || text == "[" || !f.spaced(i+1) && argumentMarks[text]
}
