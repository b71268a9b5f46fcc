package fault

import "strings"

// Literal is a string or a number in source.
type Literal struct {
	// Line is counted from 1.
	Line int
	// Text is the literal as written, and Value the same without its quotes.
	Text, Value string
	// Source is the trimmed line.
	Source string
}

var (
	trivial  = setOf("0 1 -1 0.0 1.0 __main__")
	equalers = setOf(`equals equalsIgnoreCase contentEquals Equals EqualFold Equal eq eql? equal?
		strcmp strcasecmp strncmp`)
	includers = setOf("includes include? contains Contains has indexOf")
)

// Compared returns the literals that changed lines compare something with.
// It leaves out trivial ones: 0, 1, -1, single characters, the empty string and the names that typeof gives.
func Compared(name string, before, after []byte) []Literal {
	c, err := readChange(name, before, after)
	if err != nil {
		return nil
	}
	var found []Literal
	lines := strings.Split(strings.TrimPrefix(c.source, byteOrderMark), "\n")
	for i, t := range c.tokens {
		if t.class != number && t.class != quoted || !c.isOpen(i) || !c.isCompared(i) {
			continue
		}
		written := c.signed(i)
		value := valueOf(written)
		if trivial[value] || t.class == quoted && (isOneCharacter(value) || c.interpolates(t.text) || c.namesType(i)) {
			continue
		}
		found = append(found, Literal{t.line, written, value, clip(strings.TrimSpace(lines[t.line-1]))})
	}
	return found
}

// Literals returns the value of every string and number in a file.
// A negative number is given with and without its sign.
func Literals(name string, source []byte) []string {
	f, err := read(name, source)
	if err != nil {
		return nil
	}
	var values []string
	for i, t := range f.tokens {
		if t.class != number && t.class != quoted || f.language == python && f.isLoneString(i) {
			continue
		}
		values = append(values, valueOf(t.text))
		if signed := f.signed(i); signed != t.text {
			values = append(values, signed)
		}
	}
	return values
}

func (f *file) signed(i int) string {
	if f.at(i).class == number && f.text(i-1) == "-" && !f.endsOperand(i-2) {
		return "-" + f.text(i)
	}
	return f.text(i)
}

func isOneCharacter(value string) bool {
	return len([]rune(strings.TrimPrefix(value, `\`))) <= 1
}

func (f *file) namesType(i int) bool {
	parent := f.at(i).parent
	return f.mentions(span{max(f.expressionStart(i), i-8), i}, setOf("typeof")) || f.text(i+2) == "typeof" ||
		f.text(parent-1) == ")" && f.text(f.previous(parent)+1) == "typeof" && f.text(i-1) == "case"
}

// isCompared reports whether something is tested for being equal to the literal at i.
func (f *file) isCompared(i int) bool {
	last, next, open := f.text(i-1), f.text(i+1), f.at(i).parent
	if f.signed(i) != f.text(i) {
		last = f.text(i - 2)
	}
	if equalities[last] && !arithmetic[next] && next != "+" ||
		equalities[next] && !arithmetic[last] && last != "%" && last != "+" && last != "&" ||
		next == "." && equalers[f.text(i+2)] || f.isArm(i) {
		return true
	}
	if open == 0 || f.at(open).block || !openers[last] && last != "," {
		return false
	}
	called, start := f.callee(open)
	after := f.next(open)
	inList := f.text(start-1) == "in" && f.text(start-3) != "for" && f.text(start-5) != "for" &&
		(called == "" || collections[lastName(called)])
	return inList || equalers[lastName(called)] || called == "matches" && f.language == rust ||
		f.text(after) == "." && includers[f.text(after+1)] && (called == "" || collections[lastName(called)]) ||
		f.text(f.at(open).parent-1) == "in_array"
}

// isArm reports whether a literal labels an arm of a switch, a match or a when.
func (f *file) isArm(i int) bool {
	joins := func(j int) bool {
		t := f.at(j)
		return t.class == number || t.class == quoted || t.text == "," || t.text == "|" || t.text == "-" ||
			t.text == "or"
	}
	from, to := i, i
	for from > i-maxDepth && joins(from-1) {
		from--
	}
	for to < i+maxDepth && joins(to) {
		to++
	}
	if last := f.keyword(from - 1); last == "case" || last == "when" {
		return true
	}
	open := f.at(i).parent
	switch {
	case f.text(to) == "->":
		return f.language == kotlin
	case f.text(to) != "=>" || f.text(i-1) == "=>":
		return false
	}
	return f.language == rust && f.until(i, ",", "=>") == to || f.text(open-1) == "switch" ||
		f.text(open) == "{" && f.language == php
}
