package fault

var (
	boundaries = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
	swaps      = map[string]string{
		"==": "!=", "!=": "==", "===": "!==", "!==": "===", "&&": "||", "||": "&&", "and": "or", "or": "and",
		"??": "&&", "+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*",
		"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=",
	}
	lengths = setOf("len length size Length Count count")
)

func (c *change) swapOperator(i int) {
	operator := c.keyword(i)
	if c.language == python && c.swapWords(i) {
		return
	}
	if boundaries[operator] == "" && swaps[operator] == "" || !c.isBinary(i) || c.negated[i] {
		return
	}
	if boundaries[operator] != "" {
		c.moveBoundary(i)
		return
	}
	if c.steering[i] {
		return
	}
	r := rank{likely: 70, matters: 70, onlyValue: true}
	wrong := swaps[operator]
	switch {
	case equalities[operator]:
		hasNull := nulls[c.text(i-1)] || nulls[c.text(i+1)]
		if hasNull && c.narrows || c.language == ruby && operator == "===" {
			return
		}
		if hasNull {
			r = rank{likely: 45, matters: 55}
		}
	case connectives[operator] || operator == "??":
		if !c.canSwapConnective(i) {
			return
		}
		whole := c.clause(i)
		guards := c.mentions(whole, nulls) || c.mentions(whole, lengths)
		r = rank{likely: 50, matters: 72, onlyValue: c.typed && !guards}
		if c.mixesConnectives(i) {
			c.swapWithinGroups(i, r)
			return
		}
	case !c.canSwapArithmetic(i):
		return
	case c.text(c.at(i).parent) == "[" && c.endsOperand(c.at(i).parent-1):
		r = rank{likely: 40, matters: 50} // a wrong index mostly crashes
	case wrong == "/" || wrong == "/=" || wrong[0] == '-' && c.language == rust:
		r.onlyValue = false // it may divide by zero or go below it
	}
	c.replace(SwappedOperator, span{i, i + 1}, wrong, wrong, r)
}

// isBinary reports whether a mark stands between two operands.
func (c *change) isBinary(i int) bool {
	last := c.text(i - 1)
	ends := c.endsOperand(i-1) || last == "++" || last == "--" || last == "!!" || last == "?" && c.language == rust
	if !ends || last == "operator" || last == "move" || closers[c.text(i+1)] || c.text(i+1) == "," {
		return false
	}
	if last == "}" && c.at(c.at(i-1).pair).block || last == ")" && controls[c.keyword(c.previous(i)-1)] &&
		!c.bareConditions {
		return false
	}
	// Pointers, splats and signs lean on one side.
	return c.spaced(i) == c.spaced(i+1) || equalities[c.text(i)] || c.at(i).class == word
}

// swapWords swaps Python's `is` where no negated condition stands for that already.
func (c *change) swapWords(i int) bool {
	if c.text(i) != "is" || c.steering[i] {
		return false
	}
	if whole := c.clause(i); conditions[c.text(whole.from-1)] && !c.has(whole, connectives) {
		return true
	}
	r := rank{likely: 45, matters: 55}
	if c.text(i+1) == "not" {
		c.replace(SwappedOperator, span{i, i + 2}, "is", "is", r)
	} else {
		c.replace(SwappedOperator, span{i, i + 1}, "is not", "is not", r)
	}
	return true
}

// clause returns the expression that an operator stands in.
func (c *change) clause(i int) span {
	end := c.find(i, func(j int) bool { return separators[c.keyword(j)] || c.text(j) == "{" })
	return span{c.expressionStart(i), end}
}

func (c *change) canSwapConnective(i int) bool {
	whole := c.clause(i)
	if c.text(i) == "??" {
		return c.isScript() && !c.has(span{whole.from, i}, setOf("??")) && !c.has(span{i + 1, whole.to}, setOf("??"))
	}
	if c.language == cFamily && (c.at(i).within == nil || c.text(whole.to) == ":" || c.has(whole, assignments)) {
		return false
	}
	return !c.typed || !c.binds(whole)
}

// mixesConnectives reports whether a swap would set && beside ||, of which C compilers warn.
func (c *change) mixesConnectives(i int) bool {
	whole := c.clause(i)
	return c.language == cFamily && (c.has(span{whole.from, i}, connectives) ||
		c.has(span{i + 1, whole.to}, connectives))
}

func (c *change) swapWithinGroups(i int, r rank) {
	whole := c.clause(i)
	left, right := c.written(span{whole.from, i}), c.written(span{i + 1, whole.to})
	wrong := "(" + left + ") " + swaps[c.text(i)] + " (" + right + ")"
	c.replace(SwappedOperator, whole, wrong, wrong, r)
}

func (c *change) canSwapArithmetic(i int) bool {
	operator := c.text(i)
	if c.at(i-1).class == quoted && c.isText(i-1) || c.isText(i+1) || c.text(i+1) == "0" ||
		assignments[operator] && c.mayHang(i) {
		return false
	}
	switch operator {
	case "+", "+=":
		whole := c.clause(i)
		joinsText := c.find(whole.from, func(j int) bool { return j >= whole.to || c.isText(j) }) < whole.to
		// A constant may not go below zero in an unsigned type.
		constant := c.typed && c.at(i-1).class == number && c.at(i+1).class == number
		return !joinsText && !constant && (c.isArithmetic(i) || c.isScript() || c.language == php)
	case "*":
		if c.pointers {
			return c.isArithmetic(i) && !numberTypes[c.text(i-1)] && (c.text(i-1) != "]" || c.spaced(i)) &&
				(c.language != cFamily || !c.startsStatement(i-1) && c.text(i-1) != "char" && c.text(i+2) != "=")
		}
		return c.isArithmetic(i) || c.language != python && c.language != ruby
	case "-", "/", "%", "-=":
		// Sets, paths, formats, dates and pointers have these too.
		return c.isArithmetic(i) || c.isScript() || c.language == golang || c.language == java || c.language == php ||
			operator == "/" && c.typed
	}
	return true
}

func (c *change) moveBoundary(i int) {
	operator := c.text(i)
	r := rank{likely: 45, matters: 85, onlyValue: true}
	whole := c.clause(i)
	right := span{i + 1, c.find(i+1, func(j int) bool { return j >= whole.to || connectives[c.keyword(j)] })}
	widens := len(operator) == 1
	switch {
	case c.steering[i] && widens:
		return // one more round runs past the end
	case c.isClamp(whole, right):
		r.likely, r.matters = 10, noise/2
	case c.written(right) == "0" && c.pointers && c.language != golang && (operator == ">" || operator == "<"):
		r.likely, r.onlyValue = 25, false // compilers warn that an unsigned number is never below zero
	case c.mentions(right, lengths) && (operator == "<" || operator == ">="):
		r = rank{likely: 20, matters: 45}
	case c.mentions(span{whole.from, i}, lengths):
		r.matters, r.onlyValue = 60, false
	}
	c.replace(MovedBoundary, span{i, i + 1}, boundaries[operator], boundaries[operator], r)
}

// isClamp reports whether a comparison picks the lesser or greater of its sides, so that a tie makes no difference.
func (c *change) isClamp(whole, right span) bool {
	left := span{whole.from, right.from - 1}
	sides := set{c.written(left): true, c.written(right): true}
	if c.text(whole.to) == "?" {
		colon := c.until(whole.to+1, ":")
		return sides[c.written(span{whole.to + 1, colon})] &&
			sides[c.written(span{colon + 1, c.until(colon, ";", ",")})]
	}
	if !conditions[c.text(whole.from-1)] && !conditions[c.text(whole.from-2)] {
		return false
	}
	branch := c.guarded(whole)
	end := c.until(branch.from, ";")
	if c.text(branch.from) == "return" {
		bound := c.written(span{branch.from + 1, end})
		return sides[bound] && (c.at(right.from).class != number ||
			c.returnsToo(c.at(right.from).within, c.written(left)))
	}
	equals := c.until(branch.from, "=", ";")
	return end+1 >= branch.to && sides[c.written(span{branch.from, equals})] && sides[c.written(span{equals + 1, end})]
}

func (c *change) returnsToo(fn *function, value string) bool {
	return fn != nil && len(fn.returns) > 0 && c.written(fn.returns[len(fn.returns)-1]) == value
}
