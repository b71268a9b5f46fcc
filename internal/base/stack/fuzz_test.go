package stack_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

func FuzzReportIsTheSameInAnyPieces(f *testing.F) {
	for _, r := range recordings {
		content, err := os.ReadFile("testdata/" + r.file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(slices.Index(stack.Formats(), r.format)), string(content))
	}
	f.Fuzz(func(t *testing.T, kind uint8, report string) {
		format := stack.Formats()[int(kind)%len(stack.Formats())]
		whole, wholeErr := stack.ParseReport(format, strings.NewReader(report), root)
		pieces, err := stack.ParseReport(format, iotest.OneByteReader(strings.NewReader(report)), root)
		if !slices.Equal(whole, pieces) || (err == nil) != (wholeErr == nil) {
			t.Errorf("whole: %v, %v\nin pieces: %v, %v", whole, wholeErr, pieces, err)
		}
		if slices.ContainsFunc(whole, func(c testreport.Case) bool { return c.Outcome == testreport.Absent }) {
			t.Errorf("a case has no outcome: %v", whole)
		}
	})
}
