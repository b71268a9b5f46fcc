package fault

import "strings"

// set holds words or marks.
type set map[string]bool

func setOf(spaced string) set {
	s := set{}
	for word := range strings.FieldsSeq(spaced) {
		s[word] = true
	}
	return s
}

// These mean the same in every language that has them.
var (
	openers     = setOf("( [ {")
	closers     = setOf(") ] }")
	members     = setOf(". ?. &. :: ?->")
	assignments = setOf("= += -= *= /= %= |= &= ^= <<= >>= ||= &&= ??= .= //= **= &^=")
	equalities  = setOf("== != === !==")
	orderings   = setOf("< <= > >=")
	connectives = setOf("&& || and or")
	nulls       = setOf("nil null undefined None NULL nullptr")
	throws      = setOf("throw raise panic fail unreachable abort")
	// leaders are the keywords that an operand follows, so that they do not end one.
	leaders = setOf(`if elif elsif elseif unless while until for foreach switch match when case return throw raise
		yield await new delete typeof sizeof instanceof in is not and or else do then catch echo print assert lambda
		as of go defer range mut const let var val using lock synchronized with except extends implements`)
	// controls are the keywords whose parentheses a statement follows.
	controls = setOf("if elseif while for foreach switch when catch using lock synchronized fixed")
	// separators end an expression.
	separators = setOf("; , : ? => := return yield case throw echo else")
)
