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
