package fault

import (
	"fmt"
	"strings"
)

var (
	// undroppable start statements that declare, steer or must come first.
	undroppable = setOf(`break continue goto fallthrough pass super this next redo retry default func fn fun def class
		function async export static final try select loop unsafe exit Exit abort panic unreachable todo unimplemented
		struct enum module begin ensure private protected public attr_reader attr_accessor attr_writer error TODO`)
	// housekeeping are calls whose loss a test can hardly see.
	housekeeping = setOf("Close close free Free dispose Dispose cancel Stop Flush flush Sync drop clearTimeout Helper")
	// pairing are calls whose loss hangs or crashes.
	pairing = setOf(`Lock Unlock RLock RUnlock lock unlock acquire release Done Wait wait notify notifyAll
		resolve reject done callback cb next end va_start va_end`)
	steps = setOf("++ --")
)

func (c *change) dropStatement(i int) {
	t := c.at(i)
	if !c.at(t.parent).block && t.parent > 0 || !c.startsStatement(i) {
		return
	}
	isOutput := t.role == printed && c.isProgram
	if t.within == nil && !isOutput || t.within != nil && t.within.expression && t.parent < t.within.body.from {
		return
	}
	first := t.text
	_, isResult := c.results[i]
	keyword := leaders[first] && first != "await" && first != "echo" && !builtIn[first] ||
		undroppable[first] && (first != "this" || c.text(i+1) == "(") && !assignments[c.text(i+1)]
	if keyword || isResult && c.language == rust {
		return
	}
	s := span{i, c.statementEnd(i)}
	if c.text(s.to) != ";" && c.layout == bySemicolons && c.language != golang || c.text(s.to+1) == "" ||
		c.mayHang(i) ||
		c.language == golang && !c.at(s.to).implied && c.text(s.to) == ";" || c.at(s.to-1).implied {
		return
	}
	// target ends where the name that is called or assigned ends.
	target := c.find(i+1, func(j int) bool {
		text := c.text(j)
		part := c.isMember(j) || c.isMember(j+1) || text == "(" || text == "[" || c.at(j).angle > 0 && !c.spaced(j) ||
			c.at(j-1).class == mark && j == i+1 || j == i+1 && (first == "await" || first == "delete") ||
			text == "!" && !c.spaced(j) || text == "?" && c.language == rust
		return j >= s.to || !part
	})
	r := rank{likely: 45, matters: 65}
	switch operator := c.text(target); {
	case target < s.to && (assignments[operator] || steps[operator]):
		if operator == "=" && !c.canDropAssignment(span{i, target}) {
			return
		}
	case target >= s.to && steps[first]:
	case target >= s.to && (c.text(s.to-1) == ")" || c.text(s.to-1) == "?" || first == "delete"):
		name, _ := c.callee(c.previous(s.to))
		if name = lastName(name); pairing[name] || undroppable[name] && name != "error" || first == "(" {
			return
		}
		if housekeeping[name] {
			r = rank{likely: 10, matters: noise}
		}
	case first == "echo", c.language == ruby && t.class == word && (operator == "<<" || c.at(target).class != mark):
		if isResult && operator != "<<" && t.role != printed {
			return
		}
	default:
		return
	}
	skipped := c.skip
	if strings.Contains(skipped, "%s") {
		skipped = fmt.Sprintf(skipped, c.written(s))
	}
	if c.language == java {
		s.to++ // an empty block takes no semicolon
	}
	c.replace(DroppedStatement, s, skipped, "", r)
}

// canDropAssignment reports whether what is assigned has a value without this assignment.
func (c *change) canDropAssignment(target span) bool {
	name, fn := c.text(target.from), c.at(target.from).within
	if name == "_" || name == "exports" || name == "module" {
		return false
	}
	if c.language == golang || c.isScript() {
		return true
	}
	// A constructor sets final fields.
	if c.typed && c.methods && fn.result.size() == 0 && c.language != cFamily {
		return false
	}
	if target.size() > 1 || name[0] == '@' {
		return c.language != python || !constructors[fn.own]
	}
	for j := target.from - 1; j >= max(fn.head.from, target.from-maxSteps); j-- {
		if c.text(j) != name || c.isMember(j) {
			continue
		}
		if j < fn.body.from {
			return true
		}
		// An earlier assignment counts when it surely ran, which it did if it stands in a block around this one.
		parent := c.at(j).parent
		if c.text(c.until(j, "=", ";", ",")) == "=" && (c.text(j+1) == "=" || c.text(j+1) == ":") &&
			c.at(parent).pair > target.from {
			return true
		}
	}
	return c.typed && c.methods && !c.declaresLocal(fn, name, target.from)
}

func (c *change) declaresLocal(fn *function, name string, before int) bool {
	if before-fn.body.from > maxSteps {
		return true
	}
	for j := fn.body.from; j < before; j++ {
		if next := c.text(j + 1); c.text(j) == name && (next == ";" || next == ",") {
			return true
		}
	}
	return false
}
