package inline

import (
	"bytes"
	"slices"
)

// Graft returns the code of one version of a file with the tests of another. Either may be nil.
//
// Tests go back into the module or impl block that they came from. If codeFrom has no such block,
// they get a test-only one; if it keeps that module in another file, they are left out.
func Graft(codeFrom, testsFrom []byte) []byte {
	code, tests := parse(codeFrom), parse(testsFrom)
	if code.testOnly {
		code = parse(nil)
	}
	if tests.testOnly && code.appendCode(nil) == nil {
		return bytes.Clone(testsFrom)
	}
	return graft(code, tests.items, tests.source)
}

// graft returns the text of code without its own tests and with those among donors, which are
// items of source.
func graft(code *block, donors []item, source []byte) []byte {
	var macros, tests []byte
	nested, declared := map[int][]item{}, code.index()
	for _, donor := range donors {
		switch {
		case donor.test && declared.imports[donor.imports]:
			// An import that the code has come to need would be there twice.
		case donor.test && donor.macros:
			macros = appendLine(macros, source[donor.start:donor.end])
		case donor.test:
			tests = appendLine(append(tests, '\n'), source[donor.start:donor.end])
		case donor.body != nil:
			if home, found := declared.home(donor); found {
				nested[home] = append(nested[home], donor.body.items...)
			} else if inner := graft(&block{}, donor.body.items, source); len(inner) > 0 {
				tests = append(tests, "\n#[cfg(test)]\n"+donor.condition+donor.header+" {\n"...)
				tests = append(append(tests, inner...), "}\n"...)
			}
		}
	}

	var out []byte
	done := code.start
	for i, it := range code.items {
		out = append(out, code.source[done:it.start]...)
		done = it.end
		// A macro is in scope only below its definition, and other modules' tests may use it.
		if it.module && !it.test && macros != nil {
			out, macros = append(append(out, macros...), '\n'), nil
		}
		switch {
		case it.test:
			// The break keeps a comment that follows from becoming part of the item before.
			out = append(out, '\n')
		case it.body != nil:
			out = append(out, code.source[it.start:it.body.start]...)
			out = append(out, graft(it.body, nested[i], source)...)
			out = append(out, code.source[it.body.end:it.end]...)
		default:
			out = append(out, code.text(it)...)
		}
	}
	out = append(out, code.source[done:code.end]...)
	if macros != nil || tests != nil {
		out = slices.Concat(out, []byte("\n\n"), macros, tests)
	}
	return out
}

// index finds a block's code by what it declares.
type index struct {
	headers    map[string]int
	conditions map[[2]string]int // by header and condition
	imports    map[string]bool   // those without a condition
}

func (b *block) index() index {
	x := index{map[string]int{}, map[[2]string]int{}, map[string]bool{}}
	for i, it := range slices.Backward(b.items) {
		if it.test {
			continue
		}
		x.headers[it.header], x.conditions[[2]string{it.header, it.condition}] = i, i
		if it.imports != "" && it.condition == "" {
			x.imports[it.imports] = true
		}
	}
	return x
}

// home returns the index of the item that continues donor's block. Conditions tell apart modules of
// one name, such as one for each platform.
func (x index) home(donor item) (at int, found bool) {
	at, found = x.conditions[[2]string{donor.header, donor.condition}]
	if !found {
		at, found = x.headers[donor.header]
	}
	return at, found
}
