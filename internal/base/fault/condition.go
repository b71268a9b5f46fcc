package fault

import (
	"fmt"
	"strings"
)

var (
	conditions = setOf("if elif elsif elseif unless")
	loopHeads  = setOf("while until for loop do")
	opposites  = map[string]string{"==": "!=", "!=": "==", "===": "!==", "!==": "==="}
	// binders declare a name in a condition, which the branch then needs.
	binders  = setOf("let instanceof is out var auto")
	compound = setOf("&& || and or ? ?? = := not , & | ^ if")
)

// conditionAt returns the condition after a keyword, or an empty span.
func (f *file) conditionAt(i int) span {
	if !f.bareConditions {
		if f.text(i+1) != "(" {
			return span{}
		}
		return f.inside(i + 1)
	}
	from := i + 1
	end := func() int {
		return f.find(from, func(j int) bool {
			text := f.keyword(j)
			if text == "{" && f.language == golang {
				after := f.text(f.next(j))
				return f.at(j).block || after == "else" || after == "}"
			}
			return text == ";" || text == "=>" || text == "{" && (f.language == rust || f.at(j).implied ||
				f.language == python && f.at(j).block) ||
				f.language == python && (text == "else" || text == "for" || text == "if")
		})
	}
	to := end()
	for steps := 0; f.language == golang && f.text(to) == ";" && steps < 1; steps++ {
		from = to + 1
		to = end()
	}
	return span{from, to}
}

// guarded returns the statements that run when a condition holds.
func (f *file) guarded(condition span) span {
	start := condition.to
	if !f.bareConditions {
		start++
	}
	switch {
	case f.text(start) == "{":
		return f.inside(start)
	case f.language == ruby:
		return span{f.statementStart(condition.from - 1), condition.from - 1}
	}
	return span{start, f.until(start, ";", "else")}
}

// findLoops returns the conditions of loops by the braces of their bodies, and the tokens of the conditions.
// A loop over a collection ends by itself and is left out.
func (f *file) findLoops() (loops map[int]span, steering map[int]bool) {
	loops, steering = map[int]span{}, map[int]bool{}
	for i := range f.tokens {
		keyword := f.keyword(i)
		if !loopHeads[keyword] || keyword == "do" && f.language == ruby {
			continue
		}
		header := span{i + 1, f.until(i, "{")}
		body := header.to
		if !f.bareConditions && f.text(i+1) == "(" {
			header, body = f.inside(i+1), f.next(i+1)
		} else if f.language != golang {
			header.to = f.until(i, "{", ";")
		}
		if keyword == "for" && (f.has(header, overEach) && !f.has(header, setOf(";")) || f.language == rust) {
			continue
		}
		loops[body] = header
		for j := header.from; j < min(header.to, header.from+maxSteps); j++ {
			steering[j] = true
		}
	}
	return loops, steering
}

var overEach = setOf("in of : range")

// mayHang reports whether a loop around the statement at i may need that statement to end.
func (c *change) mayHang(i int) bool {
	if c.steering[i] {
		return true
	}
	start := c.statementStart(i)
	name := c.text(start)
	if c.at(start).class == mark || name == "this" || name == "self" || name == "$this" {
		name = c.text(c.find(start+1, c.isName))
	}
	for open := c.at(i).parent; open > 0; open = c.at(open).parent {
		header, ok := c.loops[open]
		if !ok {
			continue
		}
		endless := header.size() == 0 || header.size() == 1 &&
			(truths[c.text(header.from)] || c.text(header.from) == "1")
		if endless || c.mentions(header, set{name: true}) && !c.has(header, setOf("++ --")) {
			return true
		}
	}
	return false
}

func (c *change) negate(i int) {
	var condition, branch span
	switch keyword := c.keyword(i); {
	case conditions[keyword] && c.text(i+1) != ":":
		if condition = c.conditionAt(i); condition.size() > 0 {
			branch = c.guarded(condition)
		}
	case keyword == "?" && c.isTernary(i):
		condition = span{c.expressionStart(i), i}
	}
	if condition.size() <= 0 || c.typed && c.binds(condition) || c.has(condition, setOf(";")) || c.steering[i] ||
		c.at(condition.from).role == ignored {
		return
	}
	r := rank{likely: 80, matters: 75, onlyValue: true}
	// The wrong side of a guard throws, or uses what is not there.
	if c.mentions(condition, nulls) || throws[c.text(branch.from)] {
		r.likely, r.onlyValue = 50, false
	}
	if c.mayHang(i) && c.mentions(branch, setOf("break return")) {
		r.likely, r.onlyValue = 35, false
	}
	if operator := c.soleEquality(condition); operator > 0 {
		c.negated[operator] = true
	}
	wrong := c.negation(condition)
	c.replace(NegatedCondition, condition, wrong, wrong, r)
}

func (f *file) isTernary(i int) bool {
	return f.ternary && f.endsOperand(i-1) && f.spaced(i) == f.spaced(i+1) && f.text(i+1) != ":" &&
		f.text(f.until(i, ":", ";", ",")) == ":"
}

// binds reports whether the code after a condition builds only because of what the condition declares or proves.
func (c *change) binds(condition span) bool {
	if c.narrows && (c.mentions(condition, nulls) || c.mentions(condition, setOf("isNullOrEmpty isNullOrBlank"))) {
		return true
	}
	for i := condition.from; i < min(condition.to, condition.from+maxSteps); i++ {
		switch text := c.keyword(i); {
		case c.language == golang:
		case text == "instanceof" || text == "is" && c.language == cSharp:
			end := c.find(i+1, func(j int) bool {
				return c.at(j).class == mark && !members[c.text(j)] && c.at(j).angle == 0
			})
			if end > i+2 && c.isName(end-1) && !c.isMember(end-1) && !nulls[c.text(end-1)] || c.text(end) == "{" {
				return true
			}
		case binders[text], text == "=" && c.language == cFamily && c.at(i).parent == condition.from-1:
			return true
		}
	}
	return false
}

// soleEquality returns the operator of a condition that is one test for equality, or 0.
func (f *file) soleEquality(s span) int {
	operator := f.find(s.from, func(i int) bool { return i >= s.to || equalities[f.text(i)] })
	if operator >= s.to || f.has(s, compound) || f.has(span{operator + 1, s.to}, equalities) ||
		f.language == ruby && f.text(operator) == "===" {
		return 0
	}
	return operator
}

func (c *change) negation(s span) string {
	if operator := c.soleEquality(s); operator > 0 {
		t := c.at(operator)
		return c.source[c.at(s.from).start:t.start] + opposites[t.text] + c.source[t.end:c.at(s.to-1).end]
	}
	rest := span{s.from + 1, s.to}
	if first := c.text(s.from); (first == "!" || first == "not") && c.grouped(rest) == c.written(rest) {
		return c.written(rest)
	}
	if c.grouped(s) == c.written(s) {
		return fmt.Sprintf(strings.NewReplacer("(", "", ")", "").Replace(c.not), c.written(s))
	}
	return fmt.Sprintf(c.not, c.written(s))
}

// isPlumbing reports whether a token is part of Go's `if err != nil` that only hands the error on.
func (c *change) isPlumbing(i int) bool {
	if c.language != golang {
		return false
	}
	checks := func(open int) bool {
		return c.text(open-1) == "nil" && c.text(open-2) == "!=" &&
			strings.HasSuffix(strings.ToLower(c.text(open-3)), "err") && c.text(open+1) == "return"
	}
	return checks(c.at(i).parent) || checks(i+3)
}
