// Package inline separates the tests that live inside a Rust source file from its code, so that the
// proof can treat them as a test file.
//
// Tests are items of a file, of an inline module or of an inherent impl block. A test-only field
// or statement, a doc-test and anything inside a macro call count as code.
package inline

import (
	"bytes"
	"slices"
	"strings"
)

// Split returns a file's code and its tests, each in a form made for comparing with another
// version's: neither depends on the space between items or on where the other's items stand.
// A part that is empty is nil.
func Split(content []byte) (code, tests []byte) {
	file := parse(content)
	if file.testOnly {
		return nil, bytes.Clone(bytes.TrimSpace(content))
	}
	return file.appendCode(nil), file.appendTests(nil)
}

func (b *block) appendCode(out []byte) []byte {
	for _, it := range b.items {
		switch {
		case it.test:
		case it.body != nil:
			out = appendLine(out, b.source[it.start:it.body.start])
			out = it.body.appendCode(out)
			out = appendLine(out, b.source[it.body.end:it.end])
		default:
			out = appendLine(out, b.text(it))
		}
	}
	return out
}

// appendTests writes the tests in an order that grafting preserves: macros, the other items, and
// then the inner blocks by name.
func (b *block) appendTests(out []byte) []byte {
	for _, macros := range []bool{true, false} {
		for _, it := range b.items {
			if it.test && it.macros == macros {
				out = appendLine(out, b.text(it))
			}
		}
	}
	inner := slices.DeleteFunc(slices.Clone(b.items), func(it item) bool { return it.body == nil })
	slices.SortStableFunc(inner, func(x, y item) int { return strings.Compare(x.header, y.header) })
	for _, it := range inner {
		if tests := it.body.appendTests(nil); tests != nil {
			out = appendLine(out, []byte(it.condition+it.header+" {"))
			out = append(out, tests...)
			out = append(out, "}\n"...)
		}
	}
	return out
}

func appendLine(out, text []byte) []byte {
	return append(append(out, bytes.TrimSpace(text)...), '\n')
}
