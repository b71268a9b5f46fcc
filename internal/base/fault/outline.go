package fault

import (
	"fmt"
	"slices"
	"strings"
)

// function is a function, a method or a lambda.
type function struct {
	// name is qualified and unique. It is "" for a lambda.
	name string
	// own is the name as declared.
	own string
	// head is everything that declares it, up to its body.
	head       span
	parameters span
	result     span
	// body is without its braces, or else the one expression.
	body       span
	expression bool
	outer      *function
	// returns are the expressions that it gives as results.
	returns []span
	yields  bool
}

// named returns the function itself, or the nearest one around it that has a name.
func (fn *function) named() *function {
	for fn != nil && fn.name == "" {
		fn = fn.outer
	}
	return fn
}

// outline finds the types, scopes, functions and blocks, and what no fault may touch.
func (f *file) outline() {
	f.pairAngles()
	f.silenceDeclarations()
	for i := 1; i < len(f.tokens)-1; i++ {
		if f.tokens[i].role != live {
			continue
		}
		f.findScope(i)
		if fn := f.functionAt(i); fn != nil && fn.body.size() >= 0 {
			f.functions = append(f.functions, fn)
			f.assign(fn.head, inert)
			f.tokens[fn.body.from-1].block = !fn.expression
		}
	}
	f.nestFunctions()
	for i := range f.tokens {
		if f.text(i) == "{" && f.opensBlock(i) {
			f.tokens[i].block = true
		}
	}
	f.silenceCalls()
	f.findReturns()
}

var (
	typeMarks    = setOf(", . :: ? & * | = -> => : + ( [ { ... < > >> >>> -")
	blockLeaders = setOf("else do try finally loop unsafe { ; }")
	blockHeads   = setOf("if else for while switch select case default")
)

// pairAngles finds the lists of type arguments.
func (f *file) pairAngles() {
	for i := 0; f.generics && i < len(f.tokens); i++ {
		if f.text(i) != "<" || f.spaced(i) && f.spaced(i+1) && f.text(i-1) != "template" {
			continue
		}
		depth := 0
		end := f.find(i, func(j int) bool {
			if text := f.text(j); text == "<" {
				depth++
			} else if strings.Trim(text, ">") == "" {
				depth -= len(text)
			}
			return depth <= 0 || f.at(j).class == mark && !typeMarks[f.text(j)]
		})
		if depth <= 0 {
			f.tokens[i].angle, f.tokens[end].angle = end, i
			f.assign(span{i, end + 1}, inert)
			i = end
		}
	}
}

func (f *file) findScope(i int) {
	switch keyword := f.keyword(i); {
	case f.scopes[keyword] && (f.at(i+1).class == word || f.at(i+1).angle > 0 || f.text(i+1) == "{"):
		open := f.until(i, "{", ";", "=")
		if f.text(open) != "{" || f.language == cFamily && f.has(span{i, open}, setOf("( *")) ||
			f.at(open).role != live {
			return
		}
		name := f.find(i+1, func(j int) bool { return j >= open || f.at(j).class == word })
		if f.language == rust {
			f.scopeNames[open] = strings.Join(strings.Fields(f.written(span{name, f.until(name, "{", "where")})), " ")
		} else {
			f.scopeNames[open] = f.written(span{name, min(name+1, open)})
		}
		f.assign(span{i, open}, inert)
	case keyword == "new" && f.language == java:
		if open := f.next(f.until(i, "(", "{", ";")); f.text(open) == "{" && f.text(open-1) == ")" {
			f.scopeNames[open] = f.text(i + 1)
		}
	case keyword == "extern" && f.text(i+2) == "{":
		f.scopeNames[i+2] = ""
	case f.language == cSharp && f.isName(i) && f.text(i+1) == "{" && f.inScope(i) && !accessors[keyword]:
		f.scopeNames[i+1] = keyword // a property
	}
}

// inScope reports whether a token stands at top level, or directly in a class or the like.
func (f *file) inScope(i int) bool {
	_, ok := f.scopeNames[f.at(i).parent]
	return ok || f.at(i).parent == 0
}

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

// nestFunctions tells each token its function, and gives each function its full name.
func (f *file) nestFunctions() {
	slices.SortStableFunc(f.functions, func(a, b *function) int { return a.body.from - b.body.from })
	var current *function
	waiting, counts := f.functions, map[string]int{}
	for i := range f.tokens {
		for current != nil && i >= current.body.to {
			current = current.outer
		}
		for ; len(waiting) > 0 && waiting[0].body.from == i; waiting = waiting[1:] {
			fn := waiting[0]
			if fn.outer = current; fn.own != "" {
				fn.name = f.qualifier(fn.head.from) + fn.own
				counts[fn.name]++
			}
			if fn.body.size() > 0 {
				current = fn
			}
		}
		f.tokens[i].within = current
	}
	// Overloads are told apart by their parameters, which stay the same when one is added before another.
	seen := map[string]int{}
	for _, fn := range f.functions {
		if counts[fn.name] > 1 {
			fn.name += "(" + oneLine(f.written(fn.parameters)) + ")"
			if seen[fn.name]++; seen[fn.name] > 1 {
				fn.name += fmt.Sprintf(" #%d", seen[fn.name])
			}
		}
	}
}

// qualifier returns the names of the scopes and the function around a token, each followed by a dot.
func (f *file) qualifier(i int) string {
	names, outer := "", f.at(i).within.named()
	for open := f.at(i).parent; open > 0 && (outer == nil || open >= outer.body.from); open = f.at(open).parent {
		if name := f.scopeNames[open]; name != "" {
			names = name + "." + names
		}
	}
	if outer != nil {
		return outer.name + "." + names
	}
	return names
}

func (f *file) opensBlock(i int) bool {
	if _, ok := f.scopeNames[i]; ok || i == 0 || f.at(i).within == nil && !f.isScript() || f.layout == byIndentation {
		return false
	}
	switch last := f.keyword(i - 1); {
	case f.language == ruby:
		return f.endsOperand(i - 1)
	case f.language == kotlin:
		return true
	case last == ")" && controls[f.keyword(f.previous(i)-1)], last == "=>" && f.language == rust:
		return true
	case last == "{":
		return f.at(i-1).block && f.startsStatement(i)
	case last == ":":
		return f.at(f.at(i).parent).block && f.text(f.statementStart(i)) == "case"
	case blockLeaders[last], last == "|" && f.language == rust, last == "->":
		return true
	case f.language == golang:
		// Data in braces ends with a comma, or on its own line.
		end := f.at(i).pair
		return f.text(end-1) == ";" || blockHeads[f.text(f.statementStart(i))] && f.text(end+1) == ";"
	}
	return f.bareConditions && blockHeads[f.text(f.statementStart(i))]
}

var statementModifiers = setOf("if unless while until rescue")

// statementEnd returns the token after the simple statement that starts at i.
func (f *file) statementEnd(i int) int {
	return f.find(i+1, func(j int) bool {
		text := f.keyword(j)
		return text == ";" || f.language == ruby && statementModifiers[text] && f.endsOperand(j-1) ||
			f.language == ruby && j == i+1 && statementModifiers[text] ||
			f.language == rust && text == ","
	})
}

func (f *file) findReturns() {
	for i, t := range f.tokens {
		switch keyword := f.keyword(i); {
		case t.within == nil:
		case keyword == "yield":
			t.within.yields = true
		case keyword == "return" && f.text(i+1) != "@" && f.text(i+1) != ":" && f.statementEnd(i) > i+1:
			t.within.returns = append(t.within.returns, span{i + 1, f.statementEnd(i)})
		}
	}
	for _, fn := range f.functions {
		if fn.expression {
			fn.returns = append(fn.returns, fn.body)
		} else if f.tails {
			f.findTails(fn, fn.body)
		}
	}
}

var notResults = setOf("return for while until loop let raise match case begin unsafe")

// findTails adds the last expression of a block to a function's results, or those of its branches.
func (f *file) findTails(fn *function, block span) {
	for f.language == ruby && block.size() > 0 && f.text(block.to-1) == ";" {
		block.to--
	}
	if block.size() <= 0 || f.text(block.to-1) == ";" {
		return
	}
	start := f.statementStart(f.previous(block.to))
	switch first := f.text(start); {
	case first == "if" || first == "unless" || first == "case":
		for i := start; i < block.to; i = f.next(i) {
			if f.text(i) == "{" {
				f.findTails(fn, f.inside(i))
			}
		}
	case !notResults[first] && !branches[first] && f.statementEnd(start-1) >= block.to:
		fn.returns = append(fn.returns, span{start, block.to})
	}
}

var branches = setOf("else elsif when in rescue")
