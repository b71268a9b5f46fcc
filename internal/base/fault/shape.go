package fault

import (
	"cmp"
	"slices"
	"strings"
)

// form is the broad type of a value.
type form int

const (
	unknown form = iota
	nothing
	truth
	quantity
	text
	list
)

// shape is what is known of a function's result.
type shape struct {
	form form
	// zero is the empty result as code. It is "" when there is none, or none is known.
	zero string
}

var (
	numberTypes = setOf(`int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune
		i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 long short float double decimal ulong unsigned
		size_t ssize_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
		Int Long Float Double Integer number`)
	truthTypes = setOf("bool boolean Boolean")
	textTypes  = setOf("string String str")
	voidTypes  = setOf("void Unit None")
	truths     = setOf("true false True False TRUE FALSE")
	tests      = setOf("== != === !== < <= > >= instanceof is not in")
	choices    = setOf("? if ?? ?: || && or and => lambda , =")
	arithmetic = setOf("- * / ** //")
	sizes      = setOf("len length size count Count Length abs round sum floor ceil")
)

func (c *change) shapeOf(fn *function) shape {
	s, ok := c.shapes[fn]
	if !ok {
		if fn.result.size() > 0 {
			s = c.shapeOfType(fn.result)
		} else {
			s = c.inferredShape(fn)
		}
		c.shapes[fn] = s
	}
	return s
}

func (c *change) shapeOfType(s span) shape {
	if s.size() <= 0 {
		return shape{}
	}
	if c.language == golang {
		return c.shapeOfGoType(s)
	}
	for s.size() > 1 && (c.text(s.from+1) == "::" || c.text(s.from+1) == ".") {
		s.from += 2
	}
	name, last := c.text(s.from), c.text(s.to-1)
	plain := s.size() == 1
	generic := c.next(s.from+1) == s.to && (c.text(s.from+1) == "<" || c.text(s.from+1) == "[" && c.language == python)
	switch {
	case plain && voidTypes[name], c.language == rust && s.size() == 2 && name == "(":
		return shape{form: nothing}
	case plain && truthTypes[name]:
		return shape{truth, c.falsehood()}
	case plain && numberTypes[name]:
		if name == "f32" || name == "f64" {
			return shape{quantity, "0.0"}
		}
		return shape{quantity, cmp.Or(c.zeros[name], "0")}
	case plain && textTypes[name]:
		return shape{text, c.zeros[name]}
	case (plain || generic) && c.zeros[name] != "":
		return shape{zero: c.zeros[name]}
	case c.language == rust:
		return c.shapeOfRustType(s)
	case c.isScript() && last == "]" && c.text(s.to-2) == "[" && !c.has(s, setOf("|")):
		return shape{list, "[]"}
	case c.language == cFamily && last == "*":
		return shape{zero: "0"}
	case name == "?" || last == "?":
		return shape{zero: "null"}
	case c.language == php || name == "never" || name == "NoReturn" || name == "Task" || name == "ValueTask":
		return shape{}
	}
	return shape{zero: c.null}
}

func (c *change) shapeOfGoType(s span) shape {
	name := c.text(s.from)
	switch {
	case name == "(":
		parts := c.split(c.inside(s.from))
		named := false
		for _, part := range parts {
			named = named || part.size() > 1 && c.isName(part.from) && c.spaced(part.from+1) &&
				c.text(part.from) != "chan"
		}
		zeros := make([]string, len(parts))
		var current shape
		for n, part := range slices.Backward(parts) {
			if named {
				part.from++
			}
			if part.size() > 0 {
				current = c.shapeOfGoType(part)
			}
			zeros[n] = current.zero
		}
		if len(parts) == 1 {
			return current
		}
		return shape{zero: strings.Join(zeros, ", ")}
	case name == "bool":
		return shape{truth, "false"}
	case name == "string":
		return shape{text, `""`}
	case numberTypes[name], c.written(s) == "time.Duration":
		return shape{quantity, "0"}
	case name == "[" && c.text(s.from+1) == "]", goNillable[name]:
		return shape{zero: "nil"}
	}
	return shape{zero: "*new(" + c.written(s) + ")"}
}

var goNillable = setOf("* map chan <- func interface error any")

func (c *change) shapeOfRustType(s span) shape {
	switch name := c.text(s.from); {
	case name == "&" && c.text(s.to-1) == "str" && !c.has(s, setOf("mut")):
		return shape{zero: `""`}
	case name == "Result" && s.size() == 1:
		return shape{zero: "Ok(())"}
	case name == "Result":
		// One >> may close two lists, so the first argument is known by its name alone.
		if zero := c.zeros[c.text(s.from+2)]; zero != "" {
			return shape{zero: "Ok(" + zero + ")"}
		}
		inner := c.shapeOfType(span{s.from + 2, min(s.to-1, c.until(s.from+2, ",", ">", "{"))})
		if inner.form == nothing {
			inner.zero = "()"
		}
		if inner.zero != "" {
			return shape{zero: "Ok(" + inner.zero + ")"}
		}
	}
	return shape{}
}

func (l *language) falsehood() string {
	if l == python {
		return "False"
	}
	return "false"
}

// inferredShape goes by the results of a function that declares no type.
func (c *change) inferredShape(fn *function) shape {
	if len(fn.returns) == 0 {
		return shape{form: nothing}
	}
	found := unknown
	for _, result := range fn.returns {
		if found = c.formOf(result); found != unknown {
			break
		}
	}
	switch {
	case found == truth:
		return shape{truth, c.falsehood()}
	case found == text && c.language != rust && c.language != cFamily:
		return shape{text, `""`}
	case c.typed:
		return shape{form: found}
	case found == quantity:
		return shape{quantity, "0"}
	case found == list:
		return shape{list, "[]"}
	}
	return shape{zero: c.null}
}

// formOf tells an expression's form by its looks.
func (c *change) formOf(s span) form {
	first, last := c.at(s.from), c.text(s.to-1)
	if last == ")" {
		last = c.text(c.previous(s.to) - 1)
	}
	switch {
	case c.has(s, choices):
		return unknown
	case s.size() == 1 && truths[first.text], first.text == "!",
		c.find(s.from, func(i int) bool { return i >= s.to || tests[c.keyword(i)] && c.at(i).angle == 0 }) < s.to:
		return truth
	case c.isText(s.from) && (s.size() == 1 || c.text(s.from+1) == "+" || c.language == php):
		return text
	case first.text == "[" && c.next(s.from) == s.to:
		return list
	case first.class == quoted || first.text == "[":
		return unknown
	case s.size() == 1 && (first.class == number || c.numeric[first.text]), sizes[last] && s.size() > 1 && !c.typed,
		c.find(s.from, func(i int) bool {
			return i >= s.to || (arithmetic[c.text(i)] || c.text(i) == "+") && c.isArithmetic(i)
		}) < s.to:
		return quantity
	}
	return unknown
}

// isText reports whether a token is a string, and no character, symbol, list of words or run of bytes.
func (f *file) isText(i int) bool {
	t := f.at(i)
	return t.class == quoted && !strings.ContainsAny(t.text[:1], ":%?bB") && (!f.characters || t.text[0] != '\'')
}

var numberMarks = setOf("- / ++ -- -= *= /= < <= > >= %")

// numericNames returns the names that the file declares as numbers, or sets beside numbers.
func (f *file) numericNames() set {
	names, texts := set{}, set{}
	for i, t := range f.tokens {
		if t.class != word {
			continue
		}
		next := f.text(i + 1)
		typeName := next
		if next == ":" {
			typeName = f.text(i + 2)
		} else if !f.annotated && f.language != golang {
			typeName = f.text(i - 1)
		}
		beside := next == "=" || next == ":=" || next == "+=" || next == "+" || equalities[next]
		switch {
		case textTypes[typeName], beside && f.isText(i+2):
			texts[t.text] = true
		case numberTypes[typeName], next == "++", next == "--",
			(beside || numberMarks[next]) && f.at(i+2).class == number && f.at(i+1).angle == 0,
			beside && f.text(i+2) == "len":
			names[t.text] = true
		}
	}
	for name := range texts {
		delete(names, name)
	}
	return names
}

// isArithmetic reports whether there is a sign that the operator at i works on numbers.
func (c *change) isArithmetic(i int) bool {
	left, right := i-1, i+1
	if c.text(left) == ")" {
		left = c.previous(i) - 1
	}
	for c.isName(right) && c.isMember(right+2) {
		right += 2
	}
	if c.at(i-1).class == quoted || c.at(right).class == quoted || c.text(right) == "[" {
		return false
	}
	counts := func(j int) bool {
		return c.at(j).class == number || c.numeric[c.text(j)] || sizes[c.text(j)] ||
			numberTypes[c.text(j)] && c.text(j+1) == "("
	}
	return counts(left) || counts(right) || arithmetic[c.text(right+1)]
}
