package stack_test

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sluice/internal/base/stack"
	"sluice/internal/base/stack/golang"
	"sluice/internal/base/stack/node"
	"sluice/internal/base/stack/rust"
	"sluice/internal/base/testreport"
)

// commit is a project's files by name.
type commit map[string]string

func (c commit) ReadFile(name string) ([]byte, error) {
	if !c.Exists(name) {
		return nil, fs.ErrNotExist
	}
	return []byte(c[name]), nil
}

func (c commit) Exists(name string) bool {
	_, exists := c[name]
	return exists
}

// recordedFailures returns the outputs and reports by name, and the sources that they refer to.
func recordedFailures(t testing.TB) (outputs map[string]string, project commit) {
	t.Helper()
	outputs, project = map[string]string{}, commit{}
	names, _ := filepath.Glob("testdata/failures/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if source, isSource := strings.CutPrefix(file.Name, "project/"); isSource {
				project[source] = string(file.Data)
			} else {
				outputs[file.Name] = string(file.Data)
			}
		}
	}
	return outputs, project
}

var products = strings.Fields("cart.go cart.py src/cart.js src/lib.rs src/main/java/Cart.java src/main/kotlin/Cart.kt " +
	"lib/cart.rb src/cart.php src/Cart.cs src/cart.c")

// verdict is a cause, with the place of a crash: in the product, elsewhere, or nowhere for want of a trace.
func verdict(project commit, test testreport.Case, output string, exit int) string {
	switch cause := stack.CauseOf(project, test, output, exit); {
	case cause != testreport.Crash:
		return cause.String()
	case stack.CrashedIn(test, output, []string{"other.txt"}):
		return "untraced"
	case stack.CrashedIn(test, output, products):
		return "in product"
	}
	return "elsewhere"
}

func TestCauseInAnOutput(t *testing.T) {
	byEnding := map[string]string{
		"assert": "assertion", "bare": "assertion", "mock": "assertion", "raises": "assertion", "doc": "assertion",
		"script": "assertion", "all": "assertion", "panics": "assertion",
		"crash": "in product", "own": "in product", "chained": "in product", "other": "in product", "subtest": "in product",
		"missing": "elsewhere", "keyword": "elsewhere", "none": "elsewhere", "rejects": "elsewhere",
		"signal": "untraced", "quiet": "untraced", "unbuilt": "not built", "timeout": "stopped",
	}
	byName := map[string]string{
		"c-crash": "untraced", "ctest-crash": "untraced", "gtest-crash": "untraced", "catch2-crash": "untraced",
		"doctest-crash": "untraced",
		// These print only the test's own frame.
		"maven-crash": "elsewhere", "gradle-crash": "elsewhere",
		// Without a trace, the script may as well be the product.
		"python-script": "unknown",
	}
	outputs, project := recordedFailures(t)
	for name, output := range outputs {
		if path.Ext(name) != "" {
			continue
		}
		want, listed := byName[name]
		if !listed {
			want = byEnding[name[strings.LastIndex(name, "-")+1:]]
		}
		if got := verdict(project, testreport.Case{}, output, 1); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestCauseInAReport(t *testing.T) {
	const scripts = "assert: assertion, crash: in product, own: in product, missing: elsewhere"
	formats := map[string]testreport.Format{".xml": testreport.JUnit, ".json": node.JestJSON, ".jsonl": golang.JSON, ".txt": rust.Cargo}
	outputs, project := recordedFailures(t)
	for name, want := range map[string]string{
		"go-assert.jsonl": "TestError: assertion, TestFail: assertion, TestTestify: assertion, TestQuotes: assertion, " +
			"TestParent: assertion, TestParent/wrong: assertion, ExampleFee: assertion",
		"go-errs-and-panics.jsonl": "TestErrorThenPanic: assertion",
		"go-crash.jsonl":           "TestLogThenPanic: in product",
		"go-subtest.jsonl":         "TestSubPanic: in product, TestSubPanic/index: in product, TestBystander: in product",
		"go-goroutine.jsonl":       "TestGoroutine: in product",
		"go-timeout.jsonl":         "TestHang: stopped",
		"go-race.jsonl":            "TestRace: elsewhere",
		"go-vet.jsonl":             "shop: not built",
		"cargo.txt": "tests::inline: assertion, tests::own: in product, calm: assertion, equal: assertion, index: in product, " +
			"other_panic: in product, panics: assertion, returns: untraced, unwraps: elsewhere, src/lib.rs - fee: assertion",
		"node.xml":   scripts + ", timeout: stopped, test/node-unbuilt.test.js: unknown",
		"mocha.xml":  scripts,
		"vitest.xml": scripts + ", snapshot: assertion, test/vitest-unbuilt.test.js: not built",
		"jest.json": scripts + ", node: assertion, throws: assertion, mock: assertion, rejected: elsewhere, " +
			"test/jest-unbuilt.test.js: not built",
		"pytest.xml": "tests.test_unbuilt: not built, cart.doc: assertion, cart.doc_crash: in product, test_assert: assertion, " +
			"test_bare: assertion, test_mock: assertion, test_raises: assertion, test_chained: in product, test_crash: in product, " +
			"test_own: in product, test_keyword: elsewhere, test_missing: elsewhere, test_none: elsewhere",
		// This Surefire has trimmed the product's frames away.
		"surefire.xml": "asserts: assertion, calm: assertion, text: assertion, own: assertion, crash: elsewhere",
		"gradle.xml":   "asserts: assertion, calm: assertion, text: assertion, own: in product, crash: in product",
		"phpunit.xml":  "test_assert: assertion, test_crash: in product, test_own: in product, test_missing: elsewhere",
		"ctest.xml":    "assert: assertion, crash: unknown",
		"gtest.xml":    "assert: assertion, crash: untraced",
		"catch2.xml":   "assert: assertion, crash: untraced, signal: untraced",
		"doctest.xml":  "assert: assertion, crash: untraced, signal: untraced",
	} {
		cases, err := stack.ParseReport(formats[path.Ext(name)], strings.NewReader(outputs[name]), root)
		if err != nil {
			t.Fatal(name, err)
		}
		if wanted := strings.Count(want, ", ") + 1; len(cases) != wanted {
			t.Errorf("%s: got %d cases, want %d", name, len(cases), wanted)
		}
		for _, test := range cases {
			if got := test.Name + ": " + verdict(project, test, "", 1); !strings.Contains(", "+want+",", ", "+got+",") {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestCauseWithoutARunner(t *testing.T) {
	for _, tc := range []struct {
		output string
		exit   int
		want   string
	}{
		{"", 1, "unknown"},
		{"FAIL: the fee is wrong\nError: expected 4\nAssertionError\nassert failed\n", 1, "unknown"},
		{"", 139, "untraced"},
		{"", 124, "stopped"},
		{"sh: 1: ./cart_test: not found\n", 127, "not built"},
	} {
		if got := verdict(nil, testreport.Case{}, tc.output, tc.exit); got != tc.want {
			t.Errorf("%q with exit code %d: got %s", tc.output, tc.exit, got)
		}
	}
}

// These are not recordings, but the forms in which these runners are known to print.
func TestCauseByTheRunnersWording(t *testing.T) {
	const (
		failed  = "  Failed Shop.CartTest.Fee [5 ms]\n  Error Message:\n   "
		inTest  = "\n  Stack Trace:\n     at Shop.CartTest.Fee() in tests/CartTest.cs:line 9\n"
		inShop  = "\n  Stack Trace:\n     at Shop.Cart.Fee(Int32 n) in src/Cart.cs:line 3\n"
		noIndex = "Index was outside the bounds of the array."
	)
	for output, want := range map[string]string{
		failed + "Assert.Equal() Failure: Values differ\nExpected: 4\nActual:   5" + inTest:                "assertion",
		failed + "Assert.AreEqual failed. Expected:<4>. Actual:<5>." + inTest:                              "assertion",
		failed + "  Assert.That(fee, Is.EqualTo(4))\n  Expected: 4\n  But was:  5" + inTest:                "assertion",
		failed + "System.IndexOutOfRangeException : " + noIndex + inShop:                                   "in product",
		failed + "Test method Fee threw exception: \nSystem.IndexOutOfRangeException: " + noIndex + inShop: "in product",
		"test/test_cart.c:9:test_fee:FAIL: Expected 4 Was 5\n":                                             "assertion",
		"Assertion failed: (fee(0) == 4), function main, file cart_test.c, line 4.\n":                      "assertion",
		"Assertion failed: n > 0 (src/cart.c: own: 3)\n":                                                   "in product",
	} {
		if got := verdict(nil, testreport.Case{}, output, 1); got != want {
			t.Errorf("got %s, want %s for:\n%s", got, want, output)
		}
	}
}

func TestAnAssertionOutweighsCrashes(t *testing.T) {
	outputs, project := recordedFailures(t)
	for runner := range strings.FieldsSeq("go unittest node-tap node-spec jest chai minitest rspec phpunit nunit gtest junit5") {
		asserted, crashed := outputs[runner+"-assert"], outputs[runner+"-crash"]
		for _, output := range []string{asserted + crashed, crashed + asserted} {
			if got := verdict(project, testreport.Case{}, output, 1); got != "assertion" {
				t.Errorf("%s: got %s", runner, got)
			}
		}
	}
}

// A result holds only the end of an output, which may start anywhere in a failure.
func TestACutCrashIsNoAssertion(t *testing.T) {
	outputs, project := recordedFailures(t)
	for name, output := range outputs {
		if path.Ext(name) != "" || verdict(project, testreport.Case{}, output, 1) == "assertion" {
			continue
		}
		for more := true; more; _, output, more = strings.Cut(output, "\n") {
			if stack.CauseOf(project, testreport.Case{}, output, 1) == testreport.Assertion {
				t.Errorf("%s from:\n%s", name, output)
			}
		}
	}
}

func TestAWholeFileIsExplainedByTheOutput(t *testing.T) {
	outputs, project := recordedFailures(t)
	for _, tc := range []struct{ file, output, want string }{
		{"test/node-unbuilt.test.js", "node-unbuilt", "not built"},
		{"test/node-assert.test.js", "node-spec-assert", "assertion"},
		{"test/other.test.js", "node-spec-assert", "unknown"},
	} {
		test := testreport.Case{Name: tc.file, File: tc.file, Outcome: testreport.Failed, Detail: "test failed", Whole: true}
		if got := verdict(project, test, outputs[tc.output], 1); got != tc.want {
			t.Errorf("%s: got %s", tc.file, got)
		}
	}
}

func TestTheCauseOutlivesALongDetail(t *testing.T) {
	source := strings.Repeat("    pass\n", 400)
	report := `<testsuite><testcase classname="tests.test_cart" name="test_date"><failure message="ValueError: x">` +
		source + "tests/test_cart.py:9: \ncart.py:3: in fee\n" + source + "E   ValueError: x\n/usr/lib/python3.13/json/decoder.py:5: ValueError" +
		`</failure></testcase></testsuite>`
	cases, err := stack.ParseReport(testreport.JUnit, strings.NewReader(report))
	if err != nil || verdict(nil, cases[0], "", 1) != "in product" {
		t.Errorf("got %+v, %v", cases, err)
	}
}

func FuzzCauseOf(f *testing.F) {
	outputs, project := recordedFailures(f)
	for _, name := range []string{"cargo.txt", "go-errs-and-panics", "unittest-chained", "node-tap-own"} {
		f.Add(outputs[name])
	}
	f.Fuzz(func(_ *testing.T, output string) { verdict(project, testreport.Case{}, output, 1) })
}
