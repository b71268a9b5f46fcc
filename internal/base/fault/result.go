package fault

import (
	"fmt"
	"strings"
)

func (c *change) emptyBodies() {
	for _, fn := range c.functions {
		// A callback at top level, such as a route's handler, has no named function to stand for it.
		callback := fn.name == "" && fn.outer == nil && !fn.expression && c.inScope(c.at(fn.head.from).parent) &&
			c.text(c.at(fn.head.from).parent-1) != ";" && c.at(fn.head.from).parent > 1 && c.touches(fn.body)
		if (c.changed[fn] || callback) && len(c.gist(fn.body, nil, printed)) > 0 && c.canLeave(fn) {
			c.emptyBody(fn)
		}
	}
}

var (
	idleBodies = setOf("pass ... throw raise panic todo unimplemented")
	mustFinish = setOf("out ref noreturn _Noreturn")
	// constructors leave an object half made when they are emptied, which mostly crashes.
	constructors = setOf("constructor __init__ initialize __construct init")
)

// canLeave reports whether a function still builds when it returns at once.
func (c *change) canLeave(fn *function) bool {
	if !c.typed {
		return true
	}
	if c.language == cSharp && (fn.yields || c.mentions(fn.head, mustFinish)) {
		return false
	}
	return fn.result.size() > 0 || !c.methods
}

func (c *change) emptyBody(fn *function) {
	s, first := c.shapeOf(fn), fn.body.from
	for first < fn.body.to && (c.isLoneString(first) || c.text(first) == ";") {
		first++
	}
	if s.zero == "" && (s.form != nothing || fn.expression) || idleBodies[c.text(first)] ||
		fn.own == "constructor" && c.mentions(fn.body, setOf("super")) {
		return
	}
	if fn.yields {
		s = shape{form: nothing}
	}
	leave := strings.TrimSpace("return " + s.zero)
	only := strings.Join(c.gist(span{first, fn.body.to}, nil, inert), "")
	if only == strings.ReplaceAll(leave, " ", "") ||
		only == s.zero {
		return
	}
	r := rank{likely: 90, matters: 95, onlyValue: s.form >= truth && s.form <= text}
	if s.zero == c.null && s.form != nothing || constructors[lastName(fn.own)] {
		r.likely = 65
	}
	head := strings.TrimSpace(oneLine(c.written(fn.head)))
	if start := c.at(fn.head.from).start; !strings.Contains(c.written(fn.head), "\n") && start < len(c.source) {
		lead := c.source[max(0, start-maxShown):start]
		head = strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:] + head)
	}
	head = strings.TrimPrefix(head, byteOrderMark)
	picture := "%s { %s }"
	e := c.leaveBefore(first, leave)
	switch {
	case fn.expression:
		picture, leave = "%s %s", s.zero
		e = edit{c.at(fn.body.from).start, c.at(fn.body.to - 1).end, c.inPlaceOf(fn.body, s.zero)}
	case c.layout == byIndentation:
		picture = "%s: %s"
	case c.layout == byEnd:
		picture = "%s; %s; end"
	}
	fault := Fault{Kind: EmptiedBody, Line: c.at(fn.head.from).line, edit: e}
	fault.Before, fault.After = contrast(fmt.Sprintf(picture, head, "…"), fmt.Sprintf(picture, head, leave))
	c.record(fault, fn, r)
}

// leaveBefore returns the edit that has a return statement run before the statement at i.
func (c *change) leaveBefore(i int, statement string) edit {
	at := c.at(i).start
	if c.isScript() && c.annotated && statement != "return" {
		statement += " as never"
	}
	if c.layout == byIndentation && c.at(i).broke {
		end := "\n"
		if strings.HasSuffix(strings.TrimRight(c.source[:at], " \t"), "\r\n") {
			end = "\r\n"
		}
		return edit{at, at, statement + end + indentAt(c.source, at)}
	}
	return edit{at, at, fmt.Sprintf(c.leave, statement)}
}

func (c *change) inPlaceOf(s span, value string) string {
	if value == "{}" {
		return value
	}
	return fmt.Sprintf(c.instead, value, c.written(s))
}

// grouped returns an expression so that an operator may follow it.
func (c *change) grouped(s span) string {
	operator := c.find(s.from, func(i int) bool {
		t := c.at(i)
		return i >= s.to || leaders[t.text] || t.class == mark && !openers[t.text] && !members[t.text] ||
			i > s.from && t.class != mark && !c.isMember(i)
	})
	if operator < s.to {
		return "(" + c.written(s) + ")"
	}
	return c.written(s)
}

func (c *change) wrongResult(i int) {
	result, ok := c.results[i]
	fn := c.at(i).within
	if !ok || fn == nil || c.text(i) == "throw" {
		return
	}
	s := c.shapeOf(fn)
	if fn.result.size() == 0 {
		s.form = c.formOf(result)
	}
	// What looks like a result may belong to a closure that the outline does not know.
	if c.typed && !c.belongs(i, fn) || s.form == nothing {
		return
	}
	r := rank{likely: 85, matters: 80, onlyValue: true}
	written := c.written(result)
	var wrong string
	switch {
	case result.size() == 1 && (c.at(i).class == number || truths[written] || c.at(i).class == quoted):
		if wrong = c.otherValue(i); wrong == "" && s.form == text && c.join != "" {
			wrong = fmt.Sprintf(c.join, written)
		}
	case nulls[written], c.text(i) == "{" && c.typed:
	case s.form == truth:
		wrong = c.negation(result)
	case s.form == quantity && strings.HasSuffix(s.zero, ".0"):
		wrong = c.grouped(result) + " + 1.0"
	case s.form == quantity:
		wrong = c.grouped(result) + " + 1"
	case s.form == text && c.join != "":
		wrong = fmt.Sprintf(c.join, c.grouped(result))
	default:
		c.emptyResult(result, fn, s.zero)
	}
	if wrong != "" {
		c.replace(WrongResult, result, wrong, wrong, r)
	}
}

func (c *change) belongs(i int, fn *function) bool {
	for open := c.at(i).parent; open >= fn.body.from; open = c.at(open).parent {
		if c.text(open) != "{" || c.language != kotlin && !c.at(open).block && c.language != rust ||
			c.language == rust && (c.text(open-1) == "|" || c.text(open-1) == "||") {
			return false
		}
	}
	return true
}

// emptyResult gives the empty value in place of a result of which nothing more is known.
func (c *change) emptyResult(result span, fn *function, zero string) {
	// The only result of a function is much the same as its emptied body, and a lambda's is often unused.
	alone := len(fn.returns) == 1 && (fn.expression || c.statementStart(result.from) == fn.body.from)
	if zero == "" || zero == c.written(result) || alone && (fn.name != "" || c.typed) || c.isEmptyGoResult(result) {
		return
	}
	r := rank{likely: 55, matters: 65}
	if fn.name == "" {
		r.matters = 40
	}
	start := result.from
	if c.text(start-1) == "return" {
		start--
	}
	if c.instead != "" {
		c.replace(WrongResult, result, c.inPlaceOf(result, zero), zero, r)
	} else if c.startsStatement(start) {
		c.add(WrongResult, result, c.leaveBefore(start, "return "+zero), zero, r)
	}
}

var goZeros = setOf(`nil 0 "" false`)

func (c *change) isEmptyGoResult(result span) bool {
	for _, part := range c.split(result) {
		if !goZeros[c.written(part)] && !strings.HasSuffix(c.written(part), "{}") {
			return false
		}
	}
	return c.language == golang
}
