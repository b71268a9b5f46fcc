// Package fault makes small faults in the changed lines of one source file, to learn whether tests notice them.
//
// One engine serves every language. A lexer tells code from strings and comments, the layout gives every language
// braces and semicolons, and the outline finds the functions. What differs between languages is in their tables.
// Nothing here knows types beyond what one file spells out, so a fault is likely to build but not sure to.
//
// The package reads no file and starts no process.
package fault

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
)

// Kind says in plain words what a fault does.
type Kind string

// The kinds of fault.
const (
	OldCode          Kind = "old code"
	EmptiedBody      Kind = "emptied body"
	WrongResult      Kind = "wrong result"
	NegatedCondition Kind = "negated condition"
	MovedBoundary    Kind = "moved boundary"
	SwappedOperator  Kind = "swapped operator"
	ChangedValue     Kind = "changed value"
	DroppedStatement Kind = "dropped statement"
)

// MaxSize is the size in bytes beyond which a file is refused unread.
const MaxSize = 1 << 20

// The reasons why a file gets no faults. Each reads well after "not probed: ".
var (
	ErrLanguage   = errors.New("no faults can be made in this kind of file")
	ErrGenerated  = errors.New("the file is generated")
	ErrTooLarge   = errors.New("the file is larger than 1 MiB")
	ErrUnreadable = errors.New("the file's syntax could not be followed")
)

// Fault is one small edit that ought to make a test fail.
type Fault struct {
	Kind Kind
	// Line is in the new text, counted from 1.
	Line int
	// Function is the enclosing named function, qualified so that it is unique in the file. It is "" at top level.
	Function string
	// Before and After show people the line as it is and as the fault has it. After is "" for a dropped statement.
	// They leave out what the edit adds only to keep a compiler content.
	Before, After string
	// OnlyValue says that the fault is all but sure to build and load, and by itself only changes a value or a branch.
	OnlyValue bool
	// Likely ranks, from 0 to 100, how likely the fault builds and a sound test catches it by an assertion.
	Likely int
	// Matters ranks, from 0 to 100, how much a reviewer wants to know that the fault survived.
	Matters int

	edit edit
	// preamble is inserted ahead of the edit.
	preamble edit
}

// IsTelling reports whether it is worth knowing that the fault survives. Old code that does may be the same behaviour
// in other words.
func (f Fault) IsTelling() bool { return f.Kind != OldCode && f.Matters > noise }

// edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

// Apply returns a copy of source with the fault in it. Source must be the new text that In was given.
func (f Fault) Apply(source []byte) []byte {
	if f.edit.end > len(source) {
		return bytes.Clone(source)
	}
	return slices.Concat(source[:f.preamble.start], []byte(f.preamble.text),
		source[f.preamble.start:f.edit.start], []byte(f.edit.text), source[f.edit.end:])
}

// Knows reports whether a file is source in one of the languages.
func Knows(name string) bool {
	return languageOf(name) != nil
}

// IsCompiled reports whether code in a file's language does not build if it names something that is not there.
func IsCompiled(name string) bool {
	l := languageOf(name)
	return l != nil && l.typed
}

// HasExceptions reports whether code in a file's language throws in the normal course of refusing an input.
func HasExceptions(name string) bool {
	l := languageOf(name)
	return l != golang && l != rust && path.Ext(name) != ".c"
}

// In returns the faults for the lines that differ between before and after, in the order of their lines.
// Before is nil for a new file. No two faults give the same text, and there may be none at all.
func In(name string, before, after []byte) ([]Fault, error) {
	c, err := readChange(name, before, after)
	if err != nil {
		return nil, err
	}
	c.putBackFunctions()
	c.putBackDeclarations()
	c.emptyBodies()
	// Where two kinds give the same text, the earlier one names it.
	makers := []func(int){
		c.wrongResult, c.fillNull, c.negate, c.swapOperator, c.changeValue, c.emptyField, c.dropField, c.dropStatement,
	}
	for _, makeAt := range makers {
		for i := range c.tokens {
			if c.isOpen(i) {
				makeAt(i)
			}
		}
	}
	slices.SortStableFunc(c.faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	return c.faults, nil
}
