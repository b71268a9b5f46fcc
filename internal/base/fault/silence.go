package fault

import (
	"regexp"
	"strings"
	"sync"
)

// role says how far faults may touch a token. A later role overrules an earlier one.
type role int8

const (
	live role = iota
	// printed is what a plain print is given. It may be the program's real output.
	printed
	// wording makes an error's message. Only old code changes it.
	wording
	// inert is a signature, a type, an import or a hint.
	inert
	// ignored is logging, an assertion, a docstring or a test. A change to it alone changes no function.
	ignored
)

func (f *file) assign(s span, r role) {
	for i := max(s.from, 0); i < min(s.to, len(f.tokens)); i++ {
		f.tokens[i].role = max(f.tokens[i].role, r)
	}
}

var visibilities = setOf("export pub default")

// silenceDeclarations finds imports, types, annotations, docstrings and Rust's tests.
func (f *file) silenceDeclarations() {
	for i := 1; i < len(f.tokens)-1; i++ {
		starts := f.startsStatement(i) || visibilities[f.text(i-1)]
		switch text := f.keyword(i); {
		case f.tokens[i].role >= inert:
		case f.inert[text] && starts && f.declaresAt(i):
			end := f.find(i, func(j int) bool { return f.text(j) == ";" || j > i && f.startsStatement(j) })
			f.assign(span{i, end}, inert)
			if text == "assert" {
				f.assign(span{i, end + 1}, ignored)
			}
		case text == "export" && f.isScript() && (f.text(i+1) == "{" || f.text(i+1) == "*"):
			f.assign(span{i, f.until(i, ";")}, inert)
		case f.language == golang && (text == "struct" || text == "interface"):
			f.assign(span{i, f.next(i + 1)}, inert)
		case text == "@" && (starts || f.language != python) && f.language != php && f.language != rust:
			end := i + 2
			for f.text(end) == "." {
				end += 2
			}
			if f.text(end) == "(" && !f.spaced(end) {
				end = f.next(end)
			}
			if f.text(i+1) != "interface" {
				f.assign(span{i, end}, inert)
			}
		case text == "#" && !f.isScript():
			f.silenceAttribute(i)
		case text == "[" && f.language == cSharp && (starts || f.at(i-1).role == inert && f.text(i-1) == "]" ||
			f.text(i-1) == "}"):
			f.assign(span{i, f.next(i)}, inert)
		case f.isLoneString(i):
			f.assign(span{i, i + 2}, ignored)
		case text == ":" && f.annotated && f.startsType(i):
			f.assign(span{i, f.until(i, "=", ";", "get", "by")}, inert)
		case (text == "as" || text == "satisfies") && f.annotated && f.isScript() && f.endsOperand(i-1):
			f.assign(span{i, f.until(i, ";", ",", "?", ":", "&&", "||", "??", "===", "!==", "+")}, inert)
		case text == "if" && f.language == python && (f.text(i+1) == "__name__" || f.text(i+1) == "TYPE_CHECKING"):
			f.assign(span{i, f.until(i, "{")}, inert)
		case starts && f.language == python && strings.HasPrefix(text, "__") && f.text(i+1) == "=" &&
			text != "__version__":
			f.assign(span{i, f.until(i, ";")}, inert)
		}
	}
}

// declaresAt tells a keyword such as `type` from a variable of that name.
func (f *file) declaresAt(i int) bool {
	if f.language == cSharp {
		return f.at(i).parent == 0 && f.text(i+1) != "("
	}
	if f.text(i) == "type" && f.language != golang {
		return f.isName(i + 1)
	}
	next := f.text(i + 1)
	return !assignments[next] && next != ":" && next != "." && next != "," && (next != "(" || !f.isScript())
}

// isLoneString reports whether a statement is only a string, as a docstring or "use strict" is.
func (f *file) isLoneString(i int) bool {
	return f.at(i).class == quoted && f.text(i+1) == ";" && f.startsStatement(i) &&
		(f.language == python || f.isScript())
}

var fieldModifiers = setOf("let const var val mut static readonly private public protected")

func (f *file) startsType(colon int) bool {
	name := colon - 1
	if f.text(name) == "?" || f.text(name) == "!" {
		name--
	}
	if !f.isName(name) {
		return false
	}
	if fieldModifiers[f.text(name-1)] {
		return true
	}
	parent := f.at(colon).parent
	if f.language == python {
		return (parent == 0 || f.at(parent).block) && f.until(f.statementStart(name), "lambda", ":") == colon
	}
	return f.isScript() && f.startsStatement(name) && f.has(span{f.statementStart(parent), parent}, f.scopes)
}

func (f *file) silenceAttribute(hash int) {
	open := hash + 1
	if f.text(open) == "!" {
		open++
	}
	if f.text(open) != "[" {
		return
	}
	f.assign(span{hash, f.next(open)}, inert)
	contents := f.inside(open)
	if f.language != rust || f.text(open+1) == "cfg_attr" || f.mentions(contents, setOf("not")) ||
		!f.mentions(contents, setOf("test bench rstest test_case")) {
		return
	}
	end := f.next(f.until(open, "{", ";"))
	if open > hash+1 {
		end = f.at(f.at(hash).parent).pair
	}
	f.assign(span{hash, end}, ignored)
}

// callRoles tell a call's role by its dotted name. They are compiled on first use to keep start-up short.
var callRoles = sync.OnceValue(func() map[role]*regexp.Regexp {
	const levels = `(trace|debug|info|warn|warning|error|fatal|critical|exception|verbose|severe|fine|print|[dewiv]$)`
	return map[role]*regexp.Regexp{
		ignored: regexp.MustCompile(`(?i)(^|\.)[$@_]*(\w*logger|[sgkz]?log|` +
			`logging|logrus|tracing|timber|zap|console)` +
			`\.(\w+\.)*(log|msg|` + levels + `)|(^|\.)(log|debug|trace|warn|warning)(f|ln)$|^(debug|trace)\.write|` +
			`(^|\.)(warn|deprecate|printStackTrace|log_?` + levels + `\w*)$|` +
			`(^|\.)(err|stderr)\.(print|write|puts)\w*$|` +
			`^(debug|dbg|eprint|eprintln|error_log|var_dump|perror|syslog|console\.error\.\w+)$|` +
			`^((debug|static)_?)?assert|\.assert$|^(invariant|precondition)$`),
		inert: regexp.MustCompile(`^(require|import|TypeVar|NewType|cast|typing\.cast|include_str|env|cfg|sizeof)$|` +
			`(^|\.)(with_capacity|reserve|Grow|[eE]nsureCapacity|getLogger|[sS]leep|import_module)$`),
		wording: regexp.MustCompile(`(^|\.)(Errorf|Wrapf?|panic|expect|bail|anyhow|unreachable|todo|unimplemented|` +
			`errorf|fatalf|Fatalf?|failf)$|^errors\.New$|^([a-z]\w*\.)*([A-Z]\w*)?(Error|Exception|Warning)(\.new)?$`),
		printed: regexp.MustCompile(`^(fmt\.F?[pP]rint\w*|print(f|ln)?|puts|fprintf|console\.log|System\.out\.\w+|` +
			`Console\.Write\w*)$`),
	}
})

var (
	levelMacros = setOf("trace debug info warn error")
	sized       = setOf("ArrayList HashMap HashSet StringBuilder StringBuffer List Dictionary")
	errorStream = setOf("Stderr stderr STDERR $stderr cerr clog")
)

// silenceCalls finds logging, assertions, messages and hints.
func (f *file) silenceCalls() {
	known := map[string]role{}
	for i := 1; i < len(f.tokens)-1; i++ {
		switch text := f.keyword(i); {
		case f.tokens[i].role >= inert:
		case text == "throw" || text == "raise":
			f.assign(span{i + 1, f.statementEnd(i)}, wording)
		case text == "echo" && f.language == php, text == "cout":
			f.assign(span{i, f.statementEnd(i)}, printed)
		case text == "(", f.language == ruby && f.isName(i-1) && !f.at(i).broke && f.at(i).class != mark:
			f.silenceCall(i, known)
		case errorStream[f.text(i)] && f.text(i+1) == "<<":
			f.assign(span{f.statementStart(i), f.statementEnd(i) + 1}, ignored)
		}
	}
	// From the inside out, so that an if which only holds such an if is found too.
	for i := len(f.tokens) - 1; i > 0; i-- {
		if conditions[f.keyword(i)] {
			f.silenceIdleIf(i)
		}
	}
}

func (f *file) silenceCall(open int, known map[string]role) {
	name, start := f.callee(open)
	if name == "" {
		return
	}
	r, ok := known[name]
	for candidate := printed; !ok && candidate <= ignored; candidate++ {
		if callRoles()[candidate].MatchString(name) {
			r = candidate
		}
	}
	known[name] = r
	call := span{start, f.next(open)}
	if f.text(open) != "(" {
		call.to = f.statementEnd(open)
	}
	switch {
	case name == "console.log":
		r = printed
	case f.language == rust && levelMacros[name] && f.text(open-1) == "!", r == printed &&
		f.mentions(call, errorStream),
		f.language == kotlin && (name == "require" || name == "check"), name == "log" && f.at(open+1).class == quoted:
		r = ignored
	case name == "make" && f.language == golang, sized[name] && f.at(open+1).class == number:
		r = inert
	}
	if r == ignored {
		if f.text(call.to) == "{" && (f.language == kotlin || f.language == ruby) && f.startsStatement(start) {
			call.to = f.next(call.to)
		}
		if f.text(call.to) == ";" && f.startsStatement(start) {
			call.to++
		}
	}
	if r != live {
		f.assign(call, r)
	}
}

// silenceIdleIf ignores an if that only logs.
func (f *file) silenceIdleIf(i int) {
	condition := f.conditionAt(i)
	if condition.size() <= 0 {
		return
	}
	if f.language == ruby && f.at(i-1).role == ignored && !f.startsStatement(i) {
		f.assign(span{i, condition.to + 1}, ignored)
		return
	}
	body := f.guarded(condition)
	end := body.to
	if f.text(end) == "}" && f.at(end).pair == body.from-1 {
		end++
	}
	if f.text(end) == ";" {
		end++
	}
	if body.size() <= 0 || branches[f.text(end)] || f.text(end) == "elif" || f.text(end) == "elseif" {
		return
	}
	for j := body.from; j < body.to; j++ {
		if f.tokens[j].role != ignored && f.text(j) != ";" {
			return
		}
	}
	f.assign(span{i, end}, ignored)
}
