package fault

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// language is all that the engine knows of one language. A format takes its operands in the order given.
type language struct {
	// lexer is nil for Go, which has its own scanner.
	lexer func() chroma.Lexer
	// marks are the operators of several characters, beyond the common ones.
	marks  string
	layout layout

	// function is the keyword that declares one. Without it, functions are known by their shape.
	function string
	// methods are declared without the keyword.
	methods bool
	// arrow stands between a lambda's parameters and its body.
	arrow string
	// scopes are the keywords of what holds methods.
	scopes set
	// inert are the keywords that start an import, a type or an assertion.
	inert set

	// typed languages refuse code whose types do not fit.
	typed bool
	// generics stand between < and >.
	generics bool
	// annotated languages write a type after a colon.
	annotated bool
	// pointers are declared with * or &.
	pointers bool
	// characters stand between single quotes.
	characters bool
	// bareConditions need no parentheses.
	bareConditions bool
	// ternary says that ? and : choose between two values.
	ternary bool
	// tails are last expressions that are a function's result.
	tails bool
	// narrows says that a test for null changes a name's type.
	narrows bool

	// not is the format that negates a condition.
	not string
	// join is the format that makes a text longer.
	join string
	// leave is the format that has a return statement run, without making what follows unreachable.
	leave string
	// skip is the format that keeps a statement from running, while its names stay in use.
	// A language with no need of that has a statement that does nothing here.
	skip string
	// instead is the format that gives a value in place of an expression. It is "" where only leave builds.
	instead string
	// preamble is a first line that turns off checks which a fault would trip.
	preamble string

	// null is the result of a function whose type is not known.
	null string
	// zeros holds the empty value by the name of a type, beyond numbers and truth values.
	zeros map[string]string
}

type layout int

const (
	bySemicolons layout = iota
	byLines
	byIndentation
	byEnd
)

var (
	golang = &language{
		function: "func", inert: setOf("import package type"),
		typed: true, pointers: true, characters: true, bareConditions: true,
		not: "!(%s)", join: `%s + "XX"`, leave: "if true { %s }; ", skip: "if false { %s }",
		zeros: map[string]string{"string": `""`, "error": "nil", "any": "nil"},
	}
	javaScript = &language{
		lexer: scriptLexer(true), marks: "=== !== ?? ??= ?. ** **= >>> ||= &&=", layout: byLines,
		function: "function", methods: true, arrow: "=>", scopes: setOf("class"), inert: setOf("import"),
		ternary: true,
		not:     "!(%s)", join: `%s + "XX"`, leave: "%s; ", skip: "void 0", instead: "%[1]s", null: "undefined",
		zeros: map[string]string{"string": `""`, "Array": "[]"},
	}
	typeScript    = withTypes(*javaScript, false)
	typeScriptJSX = withTypes(*javaScript, true)
	python        = &language{
		lexer: pythonLexer, marks: "** // **= //= :=", layout: byIndentation,
		function: "def", scopes: setOf("class"), inert: setOf("import from assert global nonlocal type"),
		annotated: true, bareConditions: true,
		not: "not (%s)", join: `%s + "XX"`, leave: "%s; ", skip: "pass", instead: "%[1]s", null: "None",
		zeros: map[string]string{
			"str": `""`, "bytes": `b""`, "list": "[]", "List": "[]", "Array": "[]", "dict": "{}", "Dict": "{}",
		},
	}
	rust = &language{
		lexer: rustLexer, marks: ".. ..=",
		function: "fn", scopes: setOf("impl trait mod"), inert: setOf("use type struct enum macro_rules"),
		typed: true, generics: true, annotated: true, pointers: true, characters: true, bareConditions: true,
		tails: true,
		not:   "!(%s)", leave: "if true { %s; } ", skip: "if false { %s; }",
		zeros: map[string]string{
			"String": "String::new()", "str": `""`, "Option": "None", "Vec": "Vec::new()", "char": "'~'",
			"HashMap": "Default::default()", "HashSet": "Default::default()", "BTreeMap": "Default::default()",
		},
	}
	java = &language{
		lexer: javaLexer, marks: ">>>",
		methods: true, arrow: "->", scopes: setOf("class interface enum record"), inert: setOf("import package assert"),
		typed: true, generics: true, characters: true, ternary: true,
		not: "!(%s)", join: `%s + "XX"`, leave: "if (true) %s; ", skip: "{}", instead: "%[1]s", null: "null",
		zeros: map[string]string{
			"String": `""`, "List": "new java.util.ArrayList<>()", "Set": "new java.util.HashSet<>()",
			"Map": "new java.util.HashMap<>()", "Optional": "java.util.Optional.empty()", "char": "'~'",
			"Long": "0L", "Double": "0.0", "Float": "0f",
		},
	}
	kotlin = &language{
		lexer: kotlinLexer, marks: "=== !== ?. ?: !! .. ..<", layout: byLines,
		function: "fun", scopes: setOf("class interface object"), inert: setOf("import package typealias"),
		typed: true, generics: true, annotated: true, characters: true, narrows: true,
		not: "!(%s)", join: `%s + "XX"`, leave: "if (true) %s; ", skip: "Unit", instead: "%[1]s",
		zeros: map[string]string{
			"String": `""`, "List": "emptyList()", "Set": "emptySet()", "Map": "emptyMap()",
			"Long": "0L", "Double": "0.0", "Float": "0f",
		},
	}
	cSharp = &language{
		lexer: cSharpLexer, marks: "?? ??= ?. ..",
		methods: true, arrow: "=>", scopes: setOf("class interface struct record namespace enum"),
		inert: setOf("using"),
		typed: true, generics: true, characters: true, ternary: true,
		not: "!(%s)", join: `%s + "XX"`, leave: `if ("".Length == 0) %s; `, skip: "_ = 0", instead: "%[1]s",
		null: "default", zeros: map[string]string{"string": `""`},
	}
	ruby = &language{
		lexer: rubyLexer, marks: "=== <=> =~ !~ ** &. .. ||= &&=", layout: byEnd,
		function: "def", scopes: setOf("class module"), inert: setOf("require require_relative include extend"),
		bareConditions: true, ternary: true, tails: true,
		not: "!(%s)", join: `%s + "XX"`, leave: "%s; ", skip: "nil", instead: "%[1]s", null: "nil",
		zeros: map[string]string{"string": `""`, "Array": "[]"},
	}
	php = &language{
		lexer: phpLexer, marks: "=== !== <=> ?? ??= ?-> ?: ** .= <>",
		function: "function", scopes: setOf("class trait interface enum"),
		inert:   setOf("use namespace declare require require_once include include_once"),
		ternary: true,
		not:     "!(%s)", join: `%s . "XX"`, leave: "%s; ", skip: "null", instead: "%[1]s", null: "null",
		zeros: map[string]string{"string": `""`, "array": "[]", "Array": "[]", "iterable": "[]"},
	}
	cFamily = &language{
		lexer: cLexer, marks: "<=>",
		methods: true, scopes: setOf("class struct namespace union enum"), inert: setOf("using typedef"),
		typed: true, generics: true, pointers: true, characters: true, ternary: true,
		not: "!(%s)", leave: "if (1) { %s; } ", skip: "do { if (0) { %s; } } while (0)", instead: "1 ? %s : (%s)",
		zeros: map[string]string{"string": `""`, "vector": "{}", "optional": "{}", "map": "{}", "char": "0"},
	}
)

// withTypes makes TypeScript of JavaScript.
// No negated condition can keep what it narrows, so the preamble turns off the type check of the one file.
// The types that other files infer from it stay as they are.
func withTypes(l language, markup bool) *language {
	l.lexer = scriptLexer(markup)
	l.generics, l.annotated = true, true
	l.scopes, l.inert = setOf("class namespace"), setOf("import type interface declare")
	l.leave, l.instead = "if (Boolean(1)) %s; ", "Boolean(1) ? %s as never : (%s)"
	l.preamble = "// @ts-nocheck\n"
	return &l
}

func languageOf(name string) *language {
	switch extension := path.Ext(name); extension {
	case ".go":
		return golang
	case ".js", ".mjs", ".cjs", ".jsx":
		return javaScript
	case ".ts", ".mts", ".cts":
		if strings.HasSuffix(name, ".d"+extension) {
			return nil
		}
		return typeScript
	case ".tsx":
		return typeScriptJSX
	case ".py":
		return python
	case ".rs":
		return rust
	case ".java":
		return java
	case ".kt":
		return kotlin
	case ".cs":
		return cSharp
	case ".rb":
		return ruby
	case ".php":
		return php
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx":
		return cFamily
	}
	return nil
}

// isScript reports whether the language is JavaScript or TypeScript.
func (l *language) isScript() bool {
	return l.layout == byLines && !l.typed
}
