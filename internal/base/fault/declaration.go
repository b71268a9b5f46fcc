package fault

import "strings"

var accessors = setOf("get set init")

func (f *file) functionAt(i int) *function {
	switch keyword := f.keyword(i); {
	case keyword == "" && (f.language != cFamily || f.text(i-1) != "::"):
		return nil
	case keyword == "":
		return f.method(i)
	case keyword == f.function && f.text(i+1) != ":", keyword == "fn" && f.language == php:
		return f.declared(i)
	case keyword == f.arrow:
		return f.lambda(i)
	case keyword == "lambda" && f.language == python:
		colon := f.until(i, ":")
		return f.withBody(&function{own: f.assignedName(i), head: span{i, colon}}, colon)
	case f.language == cSharp && accessors[keyword] && f.text(i+1) == "{":
		return f.withBody(&function{own: keyword, head: span{i, i + 1}}, i+1)
	case f.isName(i) && (f.methods || f.language == kotlin && accessors[keyword]):
		return f.method(i)
	}
	return nil
}

// declared reads a function that starts with its keyword.
func (f *file) declared(i int) *function {
	fn := &function{}
	name, receiver := i+1, ""
	if f.language == golang && f.at(i).parent == 0 && f.startsStatement(i) && f.text(name) == "(" {
		receiver = f.text(f.previous(f.until(name+1, "["))) + "."
		name = f.next(name)
	}
	open := f.until(name, "(", "{", ";", "=")
	if f.language == ruby && f.text(open) == "=" && !f.spaced(open) {
		open = f.until(open+1, "(", "{", ";")
	}
	for j := name; j < open; j = f.next(j) {
		if f.at(j).class == word || f.text(j) == "." || f.language == ruby {
			fn.own += f.text(j)
		}
		if f.language == ruby && f.spaced(j+1) {
			break
		}
	}
	if fn.own = receiver + fn.own; fn.own == "" {
		fn.own = f.assignedName(i)
	}
	after := open
	if f.text(open) == "(" {
		fn.parameters, after = f.inside(open), f.next(open)
	} else if f.language != ruby {
		return nil
	}
	body := f.bodyAfter(after)
	fn.head, fn.result = span{i, body}, f.resultIn(span{after, body})
	for functionModifiers[f.text(fn.head.from-1)] {
		fn.head.from--
	}
	if f.text(body) == "=" && f.language != kotlin && f.language != ruby || f.text(body) == "=>" && f.language != php ||
		f.language == golang && f.text(i-1) == "]" {
		return nil
	}
	return f.withBody(fn, body)
}

var (
	functionModifiers = setOf("async pub suspend")
	typeLeaders       = setOf(": | & struct interface")
)

// bodyAfter returns the token that opens a body, from the token after the parameters.
func (f *file) bodyAfter(after int) int {
	commas := f.language != golang && !f.isScript()
	return f.find(after, func(j int) bool {
		text := f.text(j)
		return text == "{" && !typeLeaders[f.text(j-1)] || text == ";" || text == "=" || text == "=>" ||
			text == "," && !commas || j > after && text == f.function && f.language != golang
	})
}

// resultIn returns the type among what follows the parameters.
func (f *file) resultIn(s span) span {
	if f.language == golang {
		return s
	}
	from := f.find(s.from, func(j int) bool { return j >= s.to || f.text(j) == ":" || f.text(j) == "->" }) + 1
	if from > s.to {
		return span{}
	}
	return span{from, f.find(from, func(j int) bool { return j >= s.to || f.text(j) == "where" })}
}

func (f *file) withBody(fn *function, at int) *function {
	switch text := f.text(at); {
	case text == "{":
		fn.body = f.inside(at)
	case text != "=" && text != "=>" && text != "->" && text != ":":
		return nil
	case f.text(at+1) == "{" && text == f.arrow:
		fn.head.to, fn.body = at+1, f.inside(at+1)
	default:
		choices := 0
		end := f.find(at+1, func(j int) bool {
			if f.text(j) == "?" {
				choices++
			} else if f.text(j) == ":" && f.ternary {
				choices--
			}
			return choices < 0 || f.text(j) == ";" || f.text(j) == "," || f.language == python && f.keyword(j) == "for"
		})
		if end == at+1 {
			return nil
		}
		fn.head.to, fn.body, fn.expression = at+1, span{at + 1, end}, true
	}
	return fn
}

// method reads a function that is known by its shape: a name, parameters and a body.
func (f *file) method(i int) *function {
	open := i + 1
	if f.at(open).angle > open {
		open = f.next(open)
	}
	if f.text(i) == "operator" {
		open = f.until(i+2, "(", ";")
	}
	if f.text(open) != "(" || f.text(i-1) == "." || f.text(i-1) == "new" || !f.isScript() && !f.inScope(i) {
		return nil
	}
	after := f.next(open)
	if f.isScript() && f.text(after) != "{" && (!f.annotated || f.text(after) != ":" || f.text(f.at(i).parent) != "{" ||
		f.text(i-1) == "?" || f.text(i-1) == "case") {
		return nil
	}
	body := f.bodyAfter(after)
	// A macro that stands before a function has parentheses too.
	if call := f.until(after, "(", ":", "{", "=>", "noexcept", "where"); call < body && f.text(call) == "(" ||
		f.text(body) == "=" && f.language != kotlin || f.text(body) == "=>" && f.language != cSharp {
		return nil
	}
	for f.language == cFamily && f.text(after) == ":" && f.text(body) == "{" && f.isName(body-1) {
		body = f.bodyAfter(f.next(body)) // a member's initialiser in braces
	}
	name := i
	for f.text(name-1) == "::" || f.text(name-1) == "~" || f.text(name) == "::" && f.isName(name-1) {
		name--
	}
	fn := &function{own: f.written(span{name, i + 1}), parameters: f.inside(open), head: span{name, body}}
	if fn.result = f.resultIn(span{after, body}); f.annotated || f.isScript() {
		return f.withBody(fn, body)
	}
	fn.head.from = f.statementStart(name)
	for fn.head.from < name && f.at(fn.head.from).role == inert {
		fn.head.from++ // an annotation
	}
	if f.text(fn.result.from-1) != "->" {
		fn.result = f.resultBefore(fn.head.from, name)
	}
	return f.withBody(fn, body)
}

var modifiers = setOf("public private protected internal static explicit inline constexpr virtual")

// resultBefore returns the type that stands before a function's name.
func (f *file) resultBefore(start, name int) span {
	from := name
	for from > start {
		if from = f.previous(from); f.at(from).class == word && !f.isMember(from) || f.text(from) == "(" {
			break
		}
	}
	if modifiers[f.text(from)] || f.text(from-1) == "@" {
		return span{}
	}
	return span{from, name}
}

func (f *file) lambda(arrow int) *function {
	start, fn := f.previous(arrow), &function{}
	if f.annotated {
		// A result's type may stand between the parameters and the arrow.
		colon := start
		for steps := 0; steps < 20 && colon > f.at(arrow).parent+1 && !separators[f.text(colon)]; steps++ {
			colon = f.previous(colon)
		}
		if f.text(colon) == ":" && f.text(colon-1) == ")" {
			start, fn.result = f.previous(colon), span{colon + 1, arrow}
		}
	}
	if f.text(start) == "(" {
		fn.parameters = f.inside(start)
	} else if !f.isName(start) {
		return nil
	}
	if first := f.text(f.statementStart(arrow)); f.language == java && (first == "case" || first == "default") ||
		f.language == cSharp && f.text(f.at(arrow).parent-1) == "switch" {
		return nil
	}
	if f.at(start-1).angle > 0 {
		start = f.previous(start)
	}
	if f.text(start-1) == "async" {
		start--
	}
	fn.head, fn.own = span{start, arrow}, f.assignedName(start)
	if f.language == cSharp && f.inScope(arrow) && fn.own == "" && f.isName(start) {
		fn.own, fn.result = f.text(start), f.resultBefore(f.statementStart(start), start)
	}
	return f.withBody(fn, arrow)
}

var declarers = setOf("const let var val")

// assignedName returns the name that the function which starts at i is given, or "".
func (f *file) assignedName(i int) string {
	if f.text(i-1) == "async" {
		i--
	}
	switch f.text(i - 1) {
	case "default":
		return "default"
	case ":":
		if before := f.text(i - 3); f.isScript() && (before == "{" || before == ",") {
			return strings.Trim(f.text(i-2), `"'`)
		}
	case "=":
		if !f.isScript() && !f.inScope(i) {
			return ""
		}
		start := f.statementStart(i - 1)
		if declarer := f.find(start, func(j int) bool { return j >= i || declarers[f.text(j)] }); declarer < i {
			return f.text(declarer + 1)
		}
		name, _ := f.callee(i - 1)
		return name
	}
	return ""
}
