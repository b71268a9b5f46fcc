package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/format/spec"
)

const sharedMatrix = "| Requirement | Scenario ID | Feature file | Test artifact | Status |\n|---|---|---|---|---|\n" +
	"| REQ-001 | SCN-001 | `features/cart.feature` | TBD | Draft |\n| REQ-002 | | features/cart.feature | a_test.go | In Dev   |\n"

func summary(s *spec.Spec) string {
	var text strings.Builder
	for _, r := range s.Requirements {
		fmt.Fprintln(&text, r.ID, r.Title, r.Hash(), r.After, r.Facts(), r.Gherkin())
	}
	return text.String() + fmt.Sprint(s.Validate(true))
}

func FuzzRequirementsAreTheSameFromWindows(f *testing.F) {
	f.Add(sharedText+"@after:REQ-001\n", sharedMatrix, sharedFeature)
	f.Fuzz(func(t *testing.T, text, matrix, feature string) {
		load := func(newline string) string {
			save := func(text string) string { return "\ufeff" + strings.NewReplacer("\r", "", "\n", newline).Replace(text) }
			return summary(spec.Load(files{spec.TextFile: save(text), spec.MatrixFile: save(matrix), "features/cart.feature": save(feature)}))
		}
		if got, want := load("\r\n"), load("\n"); got != want {
			t.Errorf("with CRLF:\n%s\nwith LF:\n%s", got, want)
		}
	})
}

func FuzzMarkingChangesOnlyItsRows(f *testing.F) {
	f.Add(sharedMatrix)
	f.Fuzz(func(t *testing.T, matrix string) {
		loaded := spec.Load(files{spec.MatrixFile: matrix})
		r := loaded.Get("REQ-001")
		if r == nil || len(loaded.Faults) > 0 || strings.ContainsAny(matrix, "\r\x00") {
			t.Skip("nothing to mark")
		}
		marked, err := mark(loaded, spec.Delivery{Requirement: r, Tests: []string{"a_test.go"}})
		if err != nil {
			t.Fatal(err)
		}
		if again := spec.Load(files{spec.MatrixFile: string(marked)}).Get(r.ID); again == nil || !again.MarkedDone() {
			t.Fatalf("it is not done in %q", marked)
		}
		before, after := strings.Split(matrix, "\n"), strings.Split(string(marked), "\n")
		for _, row := range r.Rows {
			before[row.Line-1], after[row.Line-1] = "", ""
		}
		if strings.Join(before, "\n") != strings.Join(after, "\n") {
			t.Errorf("other lines changed: %q", marked)
		}
	})
}
