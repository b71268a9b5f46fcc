package gate

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"sync"

	"sluice/internal/base/fault"
	"sluice/internal/model/proof"
)

// noteSpecialCases finds where new code compares something with a literal that stands elsewhere only in the new tests.
// Code that knows its tests' inputs passes every rule, so only a reader can judge that.
func noteSpecialCases(_ context.Context, e *Evidence) ([]proof.Failure, error) {
	const most = 10
	var inTests []string
	for _, file := range e.Diff {
		if file.ChangesTests() {
			inTests = append(inTests, fault.Literals(file.Name, file.testText())...)
		}
	}
	if len(inTests) == 0 {
		return nil, nil
	}
	var cases []proof.SpecialCase
	known := sync.OnceValue(func() []byte { return textKnownBesides(e) })
	for _, file := range e.Diff {
		if !file.ChangesBehaviour() {
			continue
		}
		for _, literal := range fault.Compared(file.Name, file.Before(), file.After()) {
			if len(cases) < most && slices.Contains(inTests, literal.Value) && !holdsWord(known(), literal.Value) {
				cases = append(cases, proof.SpecialCase{File: file.Name, Line: literal.Line, Literal: literal.Text})
			}
		}
	}
	e.Note(func(r *proof.Report) { r.SpecialCases = cases })
	return nil, nil
}

// testText returns the head's tests in a file, without the code that may lie beside them.
func (f *File) testText() []byte {
	if f.IsTest {
		return f.After()
	}
	return f.inline.syntax.Graft(nil, f.After())
}

// textKnownBesides joins the changed files as they were, the documents as they are, and the base's tests.
func textKnownBesides(e *Evidence) []byte {
	var texts [][]byte
	for _, file := range e.Diff {
		texts = append(texts, file.Before())
		if file.isProse() {
			texts = append(texts, file.After())
		}
	}
	if base, err := e.Files(e.Base); err == nil { // it was read a moment ago
		for _, suite := range e.Suites {
			for _, name := range suite.FilesOnBase() {
				if fault.Knows(name) {
					content, _ := base.ReadFile(name) // what cannot be read holds no literal
					texts = append(texts, content)
				}
			}
		}
	}
	return bytes.Join(texts, []byte("\n"))
}

// holdsWord reports whether a value stands in a text, and not only as part of a longer word or number.
func holdsWord(text []byte, value string) bool {
	pattern, err := regexp.Compile(`(?:^|\W)` + regexp.QuoteMeta(value) + `(?:\W|$)`)
	return err == nil && bytes.Contains(text, []byte(value)) && pattern.Match(text)
}
