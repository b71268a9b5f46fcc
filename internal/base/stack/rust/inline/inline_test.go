package inline_test

import (
	"bytes"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/base/stack/rust/inline"
)

// codeItems and testItems hold what trips up a lexer or a parser.
var codeItems = []string{
	`fn text() -> &'static str { "} #[cfg(test)] \" {" }`,
	`fn raw() -> &'static str { r##"}"# #[test] \"## }`,
	`fn chars<'a>(_: &'a u8) -> [char; 4] { ['}', '\'', '"', 'é'] }`,
	`fn bytes() { let _ = (b'{', br"\", c"}"); let r#type = 1; 'outer: loop { break 'outer } }`,
	"/* a /* nested } */ #[test] */\nstruct Unit;",
	"/// #[cfg(test)]\npub(crate) const LIMIT: u8 = if true { 1 } else { 2 };",
	"#[cfg(not(test))]\nfn real() {}",
	"#[cfg(any(test, feature = \"mock\"))]\npub fn mock() {}",
	"#[cfg(all(not(test), feature = \"test\"))]\nfn gated() {}",
	"#[cfg_attr(test, derive(Debug))]\nstruct Point { #[cfg(test)] x: u8 }",
	"use std::{fmt, io}; // both",
	"macro_rules! twice { ($e:expr) => { #[test] fn t() {} } }",
	"const fn sized() -> Buffer<{ 1 + 2 }> { Buffer }",
	"mod elsewhere;",
}

var testItems = []string{
	"#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn adds() { assert_eq!(\"}\", \"}\"); }\n}",
	"#[cfg(test)]\nmod more;",
	"#[cfg(test)]\nuse std::collections::{HashMap, HashSet};",
	"/// Explains.\n#[allow(unused)]\n#[cfg(all(unix, test))]\npub(crate) fn helper() {}",
	"// Why it matters.\n#[test]\n#[should_panic(expected = \"]\")]\nfn panics() {} // really",
	"#[tokio::test(flavor = \"multi_thread\")]\nasync fn waits() {}",
	"#[rstest]\n#[case(1)]\nfn each(#[case] n: u8) {}",
	"#[cfg(test)]\nstatic SEED: Seed = Seed { n: 1 }.next();",
	"#[cfg(test)]\nimpl Default for Point { fn default() -> Self { todo!() } }",
	"#[cfg(test)]\nmacro_rules! check { () => {} }",
	"mod inner_attribute {\n    #![cfg(test)]\n    fn helper() {}\n}",
}

func TestSplitSortsEveryKindOfItem(t *testing.T) {
	for _, code := range codeItems {
		for _, test := range testItems {
			for _, source := range []string{code + "\n\n" + test, test + "\n\n" + code + "\n"} {
				gotCode, gotTests := inline.Split([]byte(source))
				if string(gotCode) != code+"\n" || string(gotTests) != test+"\n" {
					t.Fatalf("Split of\n%s\ncode:\n%s\ntests:\n%s", source, gotCode, gotTests)
				}
			}
		}
	}
}

func TestSplitTellsWhatChanged(t *testing.T) {
	const test = "#[test]\nfn t() {}\n"
	for _, tc := range []struct {
		name, before, after string
		code, tests         bool
	}{
		{"first test", "fn a() {}\nfn b() {}", "fn a() {}\n\n" + test + "\nfn b() {}\n\n", false, true},
		{"first test of a module", "mod m {}", "mod m {\n" + test + "}", false, true},
		{"helper method", "impl A { fn a() {} }", "impl A { fn a() {}\n#[cfg(test)] fn b() {} }", false, true},
		{"test after the file's doc", "//! Doc.\n", "//! Doc.\n" + test, false, true},
		{"byte order mark", "\ufeff", "\ufeff" + test, false, true},
		{"test moved down", test + "fn a() {}", "fn a() {}\n" + test, false, false},
		{"test moved to another module", "mod a {" + test + "} mod b {}", "mod a {} mod b {" + test + "}", false, true},
		{"blank line in a string", "const A: &str = \"a\nb\";" + test, "const A: &str = \"a\n\nb\";" + test, true, false},
		{"test-only file", "#![cfg(test)]\nfn a() {}", "#![cfg(test)]\nfn b() {}", false, true},
	} {
		codeBefore, testsBefore := inline.Split([]byte(tc.before))
		codeAfter, testsAfter := inline.Split([]byte(tc.after))
		if code, tests := !bytes.Equal(codeBefore, codeAfter), !bytes.Equal(testsBefore, testsAfter); code != tc.code || tests != tc.tests {
			t.Errorf("%s: code changed = %v, tests changed = %v", tc.name, code, tests)
		}
	}
}

func TestGraft(t *testing.T) {
	const before, after = "#[test] fn before() {}", "#[test] fn after() {}"
	for _, tc := range []struct{ name, code, tests, want string }{
		{"swaps tests", before + " fn a() {}", "fn b() {} " + after, "fn a() {} " + after},
		{"no tests", "fn a() {} " + before, "", "fn a() {}"},
		{"no code", "", "fn b() {} " + after, after},
		{"nested", "pub mod a { mod b { " + before + " } }", "mod a { mod b { fn c() {} " + after + " } }", "pub mod a { mod b { " + after + " } }"},
		{"new module", "", "mod a { fn c() {} " + after + " } mod b {}", "#[cfg(test)] mod a { " + after + " }"},
		{"module in a file", "mod a;", "mod a { " + after + " }", "mod a;"},
		{
			"module for each platform", "#[cfg(unix)] mod a { } #[cfg(windows)] mod a { }", "#[cfg(windows)] mod a { " + after + " }",
			"#[cfg(unix)] mod a { } #[cfg(windows)] mod a { " + after + " }",
		},
		{"macros first", "#![no_std] mod a;", "#[cfg(test)] #[macro_use] mod m;", "#![no_std] #[cfg(test)] #[macro_use] mod m; mod a;"},
		{"import that became code", "use a::B;", "#[cfg(test)] use a::B;", "use a::B;"},
		{"test-only file", "#![cfg(test)] fn a() {}", "#![cfg(test)] fn b() {}", "#![cfg(test)] fn b() {}"},
	} {
		got := inline.Graft([]byte(tc.code), []byte(tc.tests))
		if words := strings.Join(strings.Fields(string(got)), " "); words != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.name, words, tc.want)
		}
	}
	if got := inline.Graft(nil, nil); got != nil {
		t.Errorf("Graft(nil, nil) = %q", got)
	}
}

// version draws a file whose modules are the same each time.
func version(t *rapid.T, depth int) string {
	items := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(codeItems), rapid.SampledFrom(testItems)), 0, 5).Draw(t, "items")
	for i := range depth {
		items = append(items, fmt.Sprintf("mod m%d {\n%s}", i, version(t, depth-1)))
	}
	var out strings.Builder
	for _, item := range rapid.Permutation(items).Draw(t, "order") {
		out.WriteString(item + rapid.SampledFrom([]string{"\n", "\n\n", "\r\n", "\n\n\n  "}).Draw(t, "gap"))
	}
	return out.String()
}

// seed fixes rapid's seed unless the command line has chosen one.
func seed(t *testing.T) {
	t.Helper()
	if f := flag.Lookup("rapid.seed"); f.Value.String() == "0" {
		if err := f.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestGraftHasTheCodeOfOneAndTheTestsOfTheOther(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		a, b := []byte(version(t, 2)), []byte(version(t, 2))
		wantCode, _ := inline.Split(a)
		_, wantTests := inline.Split(b)
		code, tests := inline.Split(inline.Graft(a, b))
		if !bytes.Equal(code, wantCode) || !bytes.Equal(tests, wantTests) {
			t.Fatalf("code:\n%s\nwant:\n%s\ntests:\n%s\nwant:\n%s", code, wantCode, tests, wantTests)
		}
	})
}

// Agents commit files that do not compile.
func FuzzBrokenSource(f *testing.F) {
	for _, item := range append(codeItems[:len(codeItems):len(codeItems)], testItems...) {
		for cut := 1; cut < len(item); cut += 7 {
			f.Add([]byte("mod m { " + item[:cut] + " }" + item[:cut]))
		}
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		_, tests := inline.Split(source)
		if got := inline.Graft(source, source); tests == nil && !bytes.Equal(got, source) {
			t.Errorf("a file without tests changed from %q to %q", source, got)
		}
	})
}
