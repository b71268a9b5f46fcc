package fault

import (
	"fmt"
	"strconv"
	"strings"
)

var (
	otherTruths = map[string]string{
		"true": "false", "false": "true", "True": "False", "False": "True", "TRUE": "FALSE", "FALSE": "TRUE",
	}
	// matchers take a text that they look for.
	matchers = setOf(`equals equalsIgnoreCase Equals EqualFold eql? strcmp strncmp strcasecmp contains Contains includes
		include? startsWith endsWith startswith endswith StartsWith EndsWith starts_with ends_with start_with? end_with?
		HasPrefix HasSuffix TrimPrefix TrimSuffix CutPrefix Cut split Split join Join replace Replace ReplaceAll
		MustCompile compile RegExp Regex matches fullmatch preg_match Sprintf`)
	// collections make a table or a result of their arguments.
	collections = setOf("of asList listOf setOf mapOf arrayOf array vec Some Ok from frozenset set")
	// tuning takes numbers that no test is expected to pin down.
	tuning = setOf("ParseInt ParseUint ParseFloat FormatFloat MkdirAll Mkdir WriteFile OpenFile setTimeout")
)

func (c *change) changeValue(i int) {
	t := c.at(i)
	r := rank{likely: 55, matters: 55, onlyValue: true}
	if t.class != number && t.class != quoted && t.class != pattern && !truths[c.keyword(i)] || c.isKey(i) {
		return
	}
	if c.isBesideError(i) {
		return
	}
	called, _ := c.callee(t.parent)
	called = lastName(called)
	switch {
	case truths[t.text]:
		if c.steering[i] || c.mayHang(i) && c.text(i-1) == "=" {
			return
		}
	case t.class == number:
		if c.isSize(i) || c.isMember(i) || tuning[called] || c.isStep(i) {
			return
		}
		if c.steering[i] || c.text(t.parent) == "[" && c.endsOperand(t.parent-1) {
			r = rank{likely: 35, matters: 40}
		} else if orderings[c.text(i-1)] {
			r.likely, r.matters = 40, 45 // the moved boundary says much the same
		}
	case t.class == pattern:
		r.likely = 70
	case c.isCompared(i) && valueOf(t.text) == "":
		r.likely, r.matters = 60, noise // such a guard often only saves work
	case c.isCompared(i), matchers[called]:
		r.likely = 60
	case c.isStatedText(i, called):
		r.likely, r.matters = 50, 35
		if strings.Count(t.text, " ") > 2 {
			r.likely, r.matters = 30, noise // prose
		}
	default:
		return
	}
	if t.within == nil && !c.inScope(i) {
		r.matters = min(r.matters, 35) // one entry of a table
	}
	if wrong := c.otherValue(i); wrong != "" {
		c.replace(ChangedValue, span{i, i + 1}, wrong, wrong, r)
	}
	if t.class == pattern {
		// A pattern that validates refuses everything with the other value, which only makes tests crash.
		c.replace(ChangedValue, span{i, i + 1}, "/(?:)/", "/(?:)/", r)
	}
}

// emptyField takes the value from one field of a result, in a language that lets any field be null.
func (c *change) emptyField(i int) {
	_, inResult := c.results[c.at(i).parent]
	followsKey := c.text(i-1) == ":" || c.text(i-1) == "=>"
	if c.typed || !inResult || !followsKey || !c.isKey(i-2) {
		return
	}
	value := span{i, c.until(i, ",")}
	if value.size() == 1 && c.at(i).class != word || truths[c.text(i)] || c.text(i) == c.null || c.text(i) == "null" {
		return // a literal gets another value
	}
	text := fmt.Sprintf(c.instead, c.null, c.written(value))
	c.replace(ChangedValue, value, text, c.null, rank{likely: 50, matters: 60})
}

// dropField leaves a field that a parameter fills out of a Go literal. A parameter may go unused, and a variable not.
func (c *change) dropField(i int) {
	fn := c.at(i).within
	if c.language != golang || fn == nil || !c.isName(i) || c.text(i+1) != ":" || !c.isKey(i) || !c.isName(i+2) {
		return
	}
	entry := span{i, i + 3}
	switch c.text(entry.to) {
	case ",":
		entry.to++
	case "}":
	default:
		return
	}
	if c.mentions(fn.head, setOf(c.text(i+2))) {
		c.replace(DroppedStatement, entry, "", "", rank{likely: 65, matters: 65})
	}
}

// fillNull gives a value to a result that is null, in a language that lets a function return anything.
func (c *change) fillNull(i int) {
	result, isResult := c.results[i]
	if c.typed || !isResult || result.size() != 1 || c.text(i) != c.null && c.text(i) != "null" {
		return
	}
	c.replace(WrongResult, result, fmt.Sprintf(c.instead, "0", c.text(i)), "0", rank{likely: 75, matters: 50})
}

// isStep reports whether a number moves a loop on, which another one may carry past its end.
func (c *change) isStep(i int) bool {
	return (c.text(i-1) == "+=" || c.text(i-1) == "-=") && c.mayHang(i)
}

// isBesideError reports whether a value is returned in Go together with an error, so that no caller reads it.
func (c *change) isBesideError(i int) bool {
	end := c.until(i, ";")
	return c.language == golang && c.text(i+1) == "," && c.text(c.statementStart(i)) == "return" &&
		(c.text(end-1) == "err" || c.at(end-1).role == wording || strings.HasPrefix(c.text(end-1), "Err"))
}

// isKey reports whether a literal names an entry, which must go on existing.
func (c *change) isKey(i int) bool {
	last, next := c.text(i-1), c.text(i+1)
	labels := next == ":" || next == "=>" && (c.language == ruby || c.language == php)
	return labels && (openers[last] || last == ",") && !c.at(c.at(i).parent).block && !c.isArm(i)
}

// isSize reports whether a number is a lone index, or part of a type.
func (c *change) isSize(i int) bool {
	last := c.text(i - 1)
	return c.text(i+1) == "]" && (last == ";" || last == "[" && (c.typed || c.endsOperand(i-2)))
}

// isStatedText reports whether a string is a result, an entry of a table, a constant or output.
func (c *change) isStatedText(i int, called string) bool {
	t := c.at(i)
	open, last := c.text(t.parent), c.text(i-1)
	switch {
	case t.role == printed:
		return true
	case open == "[" && c.endsOperand(t.parent-1), c.at(i-1).class == quoted, last == "typeof", last == "extern":
		return false
	case open == "(" && (called != "" || c.text(t.parent-1) == ")"):
		return collections[called]
	case open != "{" || t.parent > 0 && !c.at(t.parent).block:
		return true
	}
	start := c.statementStart(i)
	_, isResult := c.results[start]
	return isResult || c.text(start) == "return" || t.within == nil || last == "=" || last == ":=" || last == "=>" ||
		last == "->" || last == "?" || last == ":" || last == "??" || last == "||" || t.within.expression
}

// otherValue returns another literal of the same type, or "".
func (c *change) otherValue(i int) string {
	t := c.at(i)
	switch t.class {
	case word:
		return otherTruths[t.text]
	case number:
		return c.otherNumber(t.text, c.isArm(i))
	case pattern:
		return "/XX/" + t.text[len(strings.TrimRight(t.text, "abcdefghijklmnopqrstuvwxyz")):]
	}
	open, value, closing := splitQuotes(t.text)
	switch {
	case open == ":":
		return ":xx"
	case open == "" || c.interpolates(t.text) || strings.Contains(value, "\n") && len(value) > maxShown ||
		value == "XX" || c.language == rust && open == `b"`:
		return ""
	case c.characters && strings.HasSuffix(open, "'"):
		if c.spoken[open+"~'"] {
			return ""
		}
		return open + "~'"
	case strings.ContainsAny(value, "%{") && !strings.Contains(value, "\n") && !strings.ContainsAny(value, `\^[`),
		strings.Contains(value, "%") && open == `"`, t.role == printed && len(open) == 1:
		return open + "XX" + value + closing // a format keeps the places for its arguments
	case open == `"""` && c.language == java:
		return `"XX"`
	}
	return open + "XX" + closing
}

// interpolates reports whether a string may hold code.
func (l *language) interpolates(literal string) bool {
	open, value, _ := splitQuotes(literal)
	switch l {
	case python, cSharp:
		return strings.ContainsAny(open, "fFtT$") && strings.Contains(value, "{")
	case ruby:
		return open != "'" && strings.Contains(value, "#{") || open == "`"
	case php, kotlin:
		for rest := value; open != "'" && strings.Contains(rest, "$"); {
			if _, rest, _ = strings.Cut(rest, "$"); rest != "" && (isLetter(rest[0]) || rest[0] == '{') {
				return true
			}
		}
	}
	return l.isScript() && open == "`" && strings.Contains(value, "${")
}

// splitQuotes takes a string literal apart. Its opening is "" when it is of a rare kind.
func splitQuotes(literal string) (open, value, closing string) {
	at := strings.IndexAny(literal, "\"'`")
	if at < 0 && strings.HasPrefix(literal, ":") {
		return ":", literal[1:], ""
	}
	if at < 0 || at > 4 || strings.ContainsAny(literal[:at], "<%?") {
		return "", literal, ""
	}
	quote := literal[at : at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(literal[at:], triple) && len(literal) >= at+6 {
		quote = triple
	}
	open, closing = literal[:at]+quote, quote+strings.Repeat("#", strings.Count(literal[:at], "#"))
	if strings.HasSuffix(open, `R"`) && strings.HasPrefix(literal[len(open):], "(") &&
		strings.HasSuffix(literal, `)"`) {
		open, closing = open+"(", `)"`
	} else if strings.HasSuffix(open, `R"`) {
		return "", literal, ""
	}
	if len(literal) < len(open)+len(closing) || !strings.HasSuffix(literal, closing) {
		return "", literal, ""
	}
	return open, literal[len(open) : len(literal)-len(closing)], closing
}

func valueOf(literal string) string {
	_, value, _ := splitQuotes(literal)
	return value
}

// otherNumber returns a neighbour that fits the same type. A unique one is not in the file yet, as a case needs.
func (c *change) otherNumber(literal string, unique bool) string {
	prefix, base, digits := "", 10, "0123456789_'"
	switch lower := strings.ToLower(literal); {
	case strings.HasPrefix(lower, "0x"):
		prefix, base, digits = literal[:2], 16, digits+"abcdefABCDEF"
	case strings.HasPrefix(lower, "0b"):
		prefix, base = literal[:2], 2
	case strings.HasPrefix(lower, "0o"):
		prefix, base = literal[:2], 8
	case len(literal) > 1 && literal[0] == '0' && isDigit(literal[1]):
		prefix, base = "0", 8
	case literal[0] == '.':
		return "1" + literal
	}
	suffix := strings.TrimLeft(literal[len(prefix):], digits)
	whole := strings.NewReplacer("_", "", "'", "").Replace(literal[len(prefix) : len(literal)-len(suffix)])
	n, err := strconv.ParseUint(whole, base, 64)
	if err != nil {
		return ""
	}
	// The greatest value of a type has all its bits set.
	down := n >= 127 && n&(n+1) == 0 || n >= 1<<31
	for range 100 {
		if down {
			n--
		} else {
			n++
		}
		if other := prefix + strconv.FormatUint(n, base) + suffix; !unique || !c.spoken[other] {
			return other
		}
	}
	return ""
}
