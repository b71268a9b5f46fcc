package fault_test

import (
	"testing"

	"sluice/internal/base/fault"
)

func TestSameCode(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                bool
	}{
		{"a.go", "package a\nfunc f() { g(1, 2) }", "package a\n// F.\n//go:generate x\nfunc f() {\n\tg(\n1,\n2,\n)\n}\n", true},
		{"a.go", "package a", "//go:build x\npackage a", false},
		{"a.go", "package a\n// int a;\nimport \"C\"", "package a\n// int b;\nimport \"C\"", false},
		{"a.js", "const a = f('x', [1])\ng()", "const a = f(\n  \"x\",\n  [1,],\n); // c\ng();\n", true},
		{"a.js", "function f() { return 1 }", "function f() { return\n1 }", false},
		{"a.js", "function f() { return (1) }", "function f() { return\n(1) }", false},
		{"a.js", "a;\n(b)", "a\n(b)", false},
		{"a.js", "if (a);\nb()", "if (a)\nb()", false},
		{"a.js", "a = [1,,]", "a = [1,]", false},
		{"a.js", "a = '// x'", "a = '// y'", false},
		{"a.js", "a = `${b} /* x */`", "a = `${b} /* y */`", false},
		{"a.ts", "a()", "// @ts-ignore\na()", false},
		{"a.py", "def f():\n  g('a')\n", "def f():\n    \"\"\"Doc.\"\"\"\n    g(\n        \"a\",\n    )  # c\n", true},
		{"a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n", false},
		{"a.py", "a = (1,)", "a = (1)", false},
		{"a.py", "a[1,]", "a[1]", false},
		{"a.py", "'''>>> 1'''", "'''>>> 2'''", false},
		{"a.py", "a = 1", "# coding: latin-1\na = 1", false},
		{"a.py", "# c\ra = 1\r", "# c\ra = 2\r", false},
		{"a.py", "def f():\n  return a + b\n", "def f():\n  return (\n    a\n    + b\n  )\n", true},
		{"a.js", "function f() { return a.b(); }", "function f() {\n return (\n a\n .b()\n );\n}", true},
		{"a.js", "x = (a, b);", "x = a, b;", false},
		{"a.js", "x = (a + b) * c;", "x = a + b * c;", false},
		{"a.rb", "def f\n  1\nend", "# F.\ndef f\n\n    1 # one\nend\n", true},
		{"a.rb", "a = 1", "# frozen_string_literal: true\na = 1", false},
		{"a.rb", "f - 1", "f -1", false},
		{"a.rb", "a = <<~E\n # x\nE\n", "a = <<~E\n # y\nE\n", false},
		{"a.kt", "val a = b\n- c", "val a = b - c", false},
		{"a.php", "<?php function f() {}", "<?php #[A]\nfunction f() {}", false},
		{"a.php", "a <?php f();", "b <?php f();", false},
		{"a.c", "#define A 1\nint b;", "#define A 1 int b;", false},
		{"a.c", "int a; // x\nint b;", "int a; // x \\\nint b;", false},
		{"a.rs", "fn f() -> u8 { 1 }", "/// One.\nfn f() -> u8 {\n    1\n}\n", true},
		{"a.rs", "fn f() { g() }", "fn f() { g(); }", false},
		{"A.java", "class A { int a; }", "/** A. */\nclass A {\r\n  int a;\r\n}", true},
		{"a.txt", "a", "a", false},
	} {
		if got := fault.SameCode(c.name, []byte(c.before), []byte(c.after)); got != c.want {
			t.Errorf("%s: %q and %q: got %v", c.name, c.before, c.after, got)
		}
	}
}
