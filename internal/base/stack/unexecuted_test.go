package stack_test

import (
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/stack"
	"sluice/internal/base/stack/rust"
	"sluice/internal/base/testreport"
)

func TestUnexecuted(t *testing.T) {
	goTest := func(name string) string { return "package a\nfunc " + name + "(t *testing.T) {}" }
	javaTest := func(class, name string) string { return class + " {\n@Test\npublic void " + name + "() {} }" }
	for _, tc := range []struct {
		name  string
		files project
		cases []testreport.Case
		want  string
	}{
		{
			"go",
			project{
				"go.mod": "module shop", "a_test.go": goTest("TestAdds"), "tagged_test.go": goTest("TestDatabase"),
				"tool/go.mod": "module shop/tool", "tool/a_test.go": goTest("TestAdds"),
				"broken/a_test.go": goTest("TestX"), "testdata/a_test.go": goTest("TestY"),
				"main_test.go": "func TestMain(m *testing.M) {}\nfunc BenchmarkA(b *testing.B) {}\n/*\n" + goTest("TestOld") + "*/",
			},
			[]testreport.Case{{Group: "shop", Name: "TestAdds/small"}, {Name: "shop/broken", Whole: true}},
			"tagged_test.go tool/a_test.go",
		},
		{
			"a report without files",
			project{
				"test/a.test.js": `it("adds up", f)`, "src/b.test.js": "test('rounds', f)", "test/helper.js": "export const a = /x/.test('x')",
				"test/each.test.js": "test(`case ${n}`, f); test('case ' + n, f)", "test/off.test.js": "describe.skip('off', () => { it('inner', f) })",
				"test/broken.test.js": "test('loads', f)", "test/old.test.js": "// test('old', f)",
			},
			[]testreport.Case{{Name: "cart adds up"}, {Name: "off"}, {Name: "test/broken.test.js", File: "test/broken.test.js", Whole: true}},
			"src/b.test.js",
		},
		{
			"a report with files",
			project{"a.test.js": "test('adds', f)", "b.spec.js": "test('adds', f)", "c.test.ts": "test('built', f)"},
			[]testreport.Case{{Name: "adds", File: "a.test.js"}, {Name: "built", File: "dist/c.test.js"}},
			"b.spec.js",
		},
		{
			"python",
			project{
				"tests/test_a.py": "def test_adds(n): pass", "tests/cart_checks.py": "def test_rounds(): assert 1",
				"other/test_b.py": "class TestB:\n    async def test_waits(self): pass", "tests/test_broken.py": "def test_x(): pass",
				"tests/test_data.py": "@pytest.fixture\ndef test_user(): pass\n'''\ndef test_old(): pass\n'''",
				"tests/utils.py":     "def test_client(): assert 1", "shop/db.py": "def test_connection(): assert 1",
			},
			[]testreport.Case{{Group: "tests.test_a.TestA", Name: "test_adds[1]"}, {Name: "tests.test_broken", Whole: true}},
			"other/test_b.py tests/cart_checks.py",
		},
		{
			"java",
			project{
				"src/test/CartTest.java": javaTest("class CartTest", "adds"), "src/test/PayCheck.java": javaTest("class PayCheck", "refunds"),
				"src/test/Base.java": javaTest("abstract class Base", "shared"), "src/test/SetupTest.java": javaTest("class SetupTest", "reads"),
				"src/test/Helper.java": "class Helper { void help() {} }",
			},
			[]testreport.Case{{Group: "shop.CartTest$Total", Name: "a display name"}, {Name: "shop.SetupTest", Whole: true}},
			"src/test/PayCheck.java",
		},
		{
			"rust",
			project{
				"src/lib.rs": "#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {} }", "tests/common/mod.rs": "pub fn setup() {}",
				"extra/tests/api.rs": "#[tokio::test]\n#[ignore]\nasync fn serves() {}", "src/generate.rs": "quote! {\n#[test]\nfn made() {} }",
			},
			[]testreport.Case{{Group: "shop (src/lib.rs)", Name: "tests::adds"}},
			"extra/tests/api.rs",
		},
		{"rust that does not build", project{"tests/api.rs": "#[test] fn serves() {}"}, []testreport.Case{{Name: rust.BuildCase, Whole: true}}, ""},
	} {
		fsys, files := tc.files.open()
		if got := stack.Unexecuted(fsys, files, tc.cases); !slices.Equal(got, strings.Fields(tc.want)) {
			t.Errorf("%s: got %v, want %s", tc.name, got, tc.want)
		}
	}
}
