package gate

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/model/proof"
)

// failingTests returns a test file in which so many tests need what no code has.
func failingTests(count int, prefix string) string {
	var tests []string
	for n := range count {
		tests = append(tests, fmt.Sprintf("%s%c never", prefix, 'a'+n))
	}
	return strings.Join(tests, "\n")
}

func TestNoTestDropsOut(t *testing.T) {
	const broken = "tests/broken_test.txt"
	many := failingTests(MostCarried+1, "t")
	testRule(t, eachSuite(noTestDropsOut), map[string]change{
		"a few are carried":            {base: files{broken: failingTests(MostCarried, "t")}, head: feature},
		"many are not":                 {base: files{broken: many}, head: feature, want: fails("stuck kept: 6 tests fail before")},
		"unless the change mends them": {base: files{broken: many}, head: files{"code": "add never"}},
		"or a person accepted one": {
			base: files{broken: many, proof.DebtFile: "version = 2\nfailing_tests = ['ta']"}, head: feature,
		},
		"or they wait for a requirement": {
			base: files{broken: failingTests(MostCarried+1, "REQ-001-"), "spec.md": "## REQ-001 — Later\n\nText."},
			head: feature,
		},
	})
}

func TestNamesakesMaskNothing(t *testing.T) {
	brokenTwin := files{"tests/twin_test.txt": "adds never"}
	testRule(t, eachSuite(selectedTestsPass), map[string]change{
		"sound":  {base: brokenTwin, head: feature},
		"broken": {base: brokenTwin, head: files{"code": "sub"}, want: fails("kept: failing: adds")},
		"one removed": {
			base: files{"tests/twin_test.txt": "adds add"}, head: files{"tests/twin_test.txt": removed},
			want: fails("kept: passed before, and now skipped or not run: adds"),
		},
	})
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	leftOut := func(want string) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return r.LeftOut.Summary() == want }
	}
	testRule(t, inOrder(eachSuite(noteTestsLeftOut), changedTestsAreRun), map[string]change{
		"nothing": {head: feature, noted: leftOut("")},
		"tests": {
			base: files{"tests/more_test.txt": "breaks never\nskips db"}, head: files{"code": "add no-db"},
			noted: leftOut("1 failing test, 1 skipped test"),
		},
		"another language": {head: files{"web/app.ts": "let a"}, noted: leftOut("1 changed file that no suite covers")},
		"a nested module": {
			base:  files{"go.mod": "module m", "tests/a_test.go": "package add", "sub/go.mod": "module s"},
			head:  files{"a.go": "package m", "sub/s.go": "package s"},
			noted: leftOut("1 changed file that no suite covers"),
		},
		"a test that nothing runs": {
			head: files{"sub/s_test.go": "package s\nfunc TestS(t *testing.T) {}"},
			want: fails("owed: no suite ran these new or changed test files: sub/s_test.go"),
		},
		"which may be waived": {
			head: files{"sub/s_test.go": "package s\nfunc TestS(t *testing.T) {}"}, request: waiving("sub/s_test.go"),
		},
	})
}
