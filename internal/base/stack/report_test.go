package stack_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"sluice/internal/base/stack"
	"sluice/internal/base/stack/golang"
	"sluice/internal/base/stack/node"
	"sluice/internal/base/stack/rust"
	"sluice/internal/base/testreport"
)

// The files in testdata were recorded from the real runners, with the project's folder renamed to
// root and most stack frames removed.
const root = "/ws/shop"

func recorded(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// expect compares the parsed report with lines of the form "outcome ID[ (whole)][ :: part of Detail]".
func expect(t *testing.T, format testreport.Format, report, want string) []testreport.Case {
	t.Helper()
	cases, err := stack.ParseReport(format, strings.NewReader(report), root, "/ws")
	if err != nil {
		t.Fatal(err)
	}
	var got, wanted []string
	details := map[string]string{}
	for _, c := range cases {
		line := []string{"absent", "pass", "skip", "FAIL"}[c.Outcome] + " " + c.ID()
		if c.Whole {
			line += " (whole)"
		}
		got, details[line] = append(got, line), c.Detail
		if strings.Contains(c.Detail+c.File, root) || len(c.Detail) > 2100 || c.Outcome != testreport.Failed && c.Detail != "" {
			t.Errorf("%s has file %q and detail %q", line, c.File, c.Detail)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(want)) {
		line, detail, _ := strings.Cut(strings.TrimSpace(line), " :: ")
		wanted = append(wanted, line)
		if !strings.Contains(details[line], detail) {
			t.Errorf("the detail of %s lacks %q:\n%s", line, detail, details[line])
		}
	}
	slices.Sort(got)
	slices.Sort(wanted)
	if !slices.Equal(got, wanted) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(wanted, "\n"))
	}
	return cases
}

const nodeCases = `
	FAIL test/broken.test.js (whole)
	pass adds
	pass cart > is empty
	pass cart > total > sums <a> & "b"
	FAIL cart > total > rounds :: red  bell
	skip later
	skip someday
	pass parent > child
	pass no tests
	skip off
	pass reads lib/index.js
	pass test/empty.test.js (whole)
	pass test/exit.test.js (whole)`

var recordings = []struct {
	file   string
	format testreport.Format
	want   string
}{
	{"node20.xml", testreport.JUnit, nodeCases},
	{"node22.xml", testreport.JUnit, nodeCases},
	{"pytest.xml", testreport.JUnit, `
		FAIL tests.test_broken (whole) :: No module named 'missing'
		skip tests.test_optional (whole)
		pass tests.test_cart > test_adds
		FAIL tests.test_cart.TestTotal > test_rounds :: assert 1 == 2
		pass tests.test_cart > test_each[1]
		pass tests.test_cart > test_each[2]
		skip tests.test_cart > test_known
		skip tests.test_cart > test_later
		FAIL tests.test_cart > test_db :: RuntimeError: teardown`},
	{"vitest.xml", testreport.JUnit, `
		FAIL broken.test.js (whole) :: Cannot find module './missing.js'
		pass cart.test.js > adds
		FAIL cart.test.js > cart > total > rounds :: expected 1 to be 2
		skip cart.test.js > later
		skip cart.test.js > someday
		FAIL empty.test.js (whole)
		pass hook.test.js > fine
		FAIL hook.test.js (whole) :: cleanup`},
	// jest-junit leaves out files that do not load, and writes a todo as a pass.
	{"jest-junit.xml", testreport.JUnit, `
		pass adds
		FAIL cart total rounds :: Expected: 2
		skip later
		pass someday
		pass fine
		FAIL Test execution failure: could be caused by test hooks like 'afterAll'. (whole) :: cleanup`},
	{"surefire.xml", testreport.JUnit, `
		FAIL shop.CartTest > rounds :: expected:<2> but was:<1>
		pass shop.CartTest > adds
		pass shop.CartTest > flaky
		skip shop.CartTest > later`},
	{"surefire-setup.xml", testreport.JUnit, "FAIL shop.SetupTest (whole) :: no database"},
	{"gradle.xml", testreport.JUnit, `
		FAIL shop.CartTest > rounds :: expected:<2> but was:<1>
		pass shop.CartTest > adds
		FAIL shop.CartTest > flaky
		skip shop.CartTest > later`},
	{"gradle-setup.xml", testreport.JUnit, "FAIL shop.SetupTest (whole) :: no database"},
	{"jest.json", node.JestJSON, `
		pass cart.test.js > adds
		FAIL cart.test.js > cart > total > rounds :: Expected: 2
		skip cart.test.js > later
		skip cart.test.js > someday
		pass hook.test.js > fine
		FAIL hook.test.js (whole) :: cleanup
		FAIL broken.test.js (whole) :: Cannot find module './missing.js'
		FAIL empty.test.js (whole) :: at least one test`},
	{"go.jsonl", golang.JSON, `
		FAIL shop/imports (whole) :: shop/nowhere is not in std
		FAIL shop/broken (whole) :: undefined: Missing
		pass shop/cart > TestAdds
		pass shop/cart > TestTotal/sums
		FAIL shop/cart > TestTotal/rounds_up :: got 1, want 2
		FAIL shop/cart > TestTotal
		skip shop/cart > TestLater
		pass shop/exits > TestFirst
		FAIL shop/exits > TestQuits :: leaving
		pass shop/good > TestGood
		FAIL shop/setup (whole) :: no database
		FAIL shop/slow > TestHangs :: test timed out`},
	{"cargo.txt", rust.Cargo, `
		pass cart (src/lib.rs) > tests::adds
		skip cart (src/lib.rs) > tests::later
		pass cart (src/lib.rs) > tests::overflows
		FAIL cart (src/lib.rs) > tests::rounds :: left: 1
		pass cart (src/lib.rs) > tests::spawns
		FAIL tests/aborts.rs > aborts
		FAIL tests/aborts.rs (whole) :: SIGABRT
		pass tests/api.rs > works
		pass tests/exits.rs > a_first
		FAIL tests/exits.rs > quits
		FAIL tests/exits.rs (whole) :: without a result
		pass pay (src/lib.rs) > tests::adds
		pass tests/custom.rs (whole)
		pass cart (doc) > cart/src/lib.rs
		pass cart (doc) > cart/src/lib.rs - add
		pass cart (doc) > cart/src/lib.rs - add - compile
		FAIL cart (doc) > cart/src/lib.rs - sub :: right: 2
		pass cart (doc) > cart/src/lib.rs - sub - compile fail`},
	{"cargo-broken.txt", rust.Cargo, "FAIL cargo build (whole) :: cannot find function `missing`"},
}

func TestRecordedReports(t *testing.T) {
	for _, r := range recordings {
		t.Run(r.file, func(t *testing.T) {
			report := recorded(t, r.file)
			expect(t, r.format, report, r.want)
			windows := strings.ReplaceAll(report, "\n", "\r\n")
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
			if err != nil {
				t.Fatal(err)
			}
			for _, saved := range []string{windows, "\ufeff" + report, wide, strings.TrimRight(report, "\n")} {
				expect(t, r.format, saved, r.want)
			}
		})
	}
}

func TestFileIsRelativeToTheProject(t *testing.T) {
	for name, format := range map[string]testreport.Format{"jest.json": node.JestJSON, "vitest.xml": testreport.JUnit} {
		cases, err := stack.ParseReport(format, strings.NewReader(recorded(t, name)), root+"/")
		if err != nil || !slices.ContainsFunc(cases, func(c testreport.Case) bool { return c.Name == "adds" && c.File == "cart.test.js" }) {
			t.Errorf("%s: %v, %v", name, cases, err)
		}
	}
}

func TestTruncatedFileIsAnError(t *testing.T) {
	for _, r := range recordings {
		if stack.IsPrinted(r.format) {
			continue
		}
		report := strings.TrimSpace(recorded(t, r.file))
		for cut := 1; cut < len(report); cut += 37 {
			if _, err := stack.ParseReport(r.format, strings.NewReader(report[:cut])); err == nil {
				t.Errorf("%s cut at %d: no error", r.file, cut)
			}
		}
	}
}

func TestMalformedFileIsAnError(t *testing.T) {
	for format, reports := range map[testreport.Format][]string{
		testreport.JUnit: {
			"no tests", "<html></html>", `<?xml version="1.0"?>`, "<testsuite><testcase></testsuite>",
			"<testsuite name=a/>", "<testsuite/></testsuite>", "<testsuite>a < b</testsuite>",
			strings.Repeat("<testsuite>", 65) + strings.Repeat("</testsuite>", 65), `<testsuite name="` + strings.Repeat("a", 5<<10) + `"/>`,
		},
		node.JestJSON: {"no tests", "[]", "{}", `{"testResults":3}`, `{"testResults":[]} {`},
		"tap":         {""},
	} {
		for _, report := range reports {
			if _, err := stack.ParseReport(format, strings.NewReader(report)); err == nil {
				t.Errorf("%s %q: no error", format, report)
			}
		}
	}
}

func TestEmptyAndUnreadableInput(t *testing.T) {
	broken := errors.New("disk")
	for _, format := range stack.Formats() {
		expect(t, format, "", "")
		expect(t, format, " \n", "")
		if _, err := stack.ParseReport(format, iotest.ErrReader(broken)); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestEncodings(t *testing.T) {
	report := func(encoding, name string) string {
		return `<?xml version="1.0" encoding="` + encoding + `"?><testsuite><testcase name="` + name + `"/></testsuite>`
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(report("UTF-16", "café"))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"\ufeff" + report("UTF-8", "café"), wide, report("ISO-8859-1", "caf&#233;"), report("UTF-8", "&#27;[1mcaf&#xe9;")} {
		expect(t, testreport.JUnit, text, "pass café")
	}
	if _, err := stack.ParseReport(testreport.JUnit, strings.NewReader(report("Cp1252", "caf\xe9"))); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("a name in Windows-1252 gives %v", err)
	}
}

func TestNamesAreTheSameInEveryRun(t *testing.T) {
	expect(t, testreport.JUnit, `<testsuite>
		<testcase name="reads[/ws/shop/a.txt, /ws/b.txt, /ws/shop]"/>
		<testcase name="keeps[/var/ws/a, /ws2/a, me@abcdef.org]"/>
		<testcase name="[1] shop.Cart@1b6d3586"/>
		<testcase name="each[&lt;Cart object at 0x7f2d37726ad0>]"/></testsuite>`, `
		pass reads[a.txt, b.txt, .]
		pass keeps[/var/ws/a, /ws2/a, me@abcdef.org]
		pass [1] shop.Cart
		pass each[<Cart object>]`)
}

func TestNodeParentThatFailsAlone(t *testing.T) {
	expect(t, testreport.JUnit, `<testsuites>
		<testsuite name="parent" failures="0"><testcase name="child" classname="test"/></testsuite>
		<!-- fail 1 --></testsuites>`, "pass parent > child\nFAIL a test with subtests (whole)")
}

func TestGoOutputWithNoiseAndNoEnd(t *testing.T) {
	expect(t, golang.JSON, `go: downloading example.com/a v1.0.0
warning{"Action":"run","Package":"a","Test":"TestA"}
{"Action":"run","Package":"b","Test":"BenchmarkB"}
{"Action":"pass","Package":"b"}
{"Action":"start","Package":"c"}
{"Action":"pass","Package":"a","Te`, "FAIL a > TestA :: did not finish\nFAIL c (whole)")
}

func TestCargoTargetThatFailsWithoutAFailedTest(t *testing.T) {
	expect(t, rust.Cargo, "     Running tests/custom.rs (target/debug/deps/custom-0c307c729b67d51b)\n"+
		"bad luck\nerror: test failed, to rerun pass `--test custom`\n", "FAIL tests/custom.rs (whole) :: bad luck")
}

func TestHugeLinesAreNotHeldInMemory(t *testing.T) {
	const megabytes = 32
	filler := bytes.Repeat([]byte("x"), 1<<20)
	for format, ends := range map[testreport.Format][2]string{
		testreport.JUnit: {`<testsuite><testcase name="a"><failure>`, `</failure></testcase></testsuite>`},
		golang.JSON:      {"", "\n" + `{"Action":"fail","Package":"p","Test":"a"}`},
		rust.Cargo:       {"running 1 test\n", "\ntest a ... FAILED"},
	} {
		parts := []io.Reader{strings.NewReader(ends[0])}
		for range megabytes {
			parts = append(parts, bytes.NewReader(filler))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		cases, err := stack.ParseReport(format, io.MultiReader(append(parts, strings.NewReader(ends[1]))...))
		runtime.ReadMemStats(&after)
		if err != nil || len(cases) == 0 || cases[0].Name != "a" || len(cases[0].Detail) > 2100 {
			t.Errorf("%s: %d cases, %v", format, len(cases), err)
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > megabytes/4 {
			t.Errorf("%s: allocated %d MB", format, used)
		}
	}
}
