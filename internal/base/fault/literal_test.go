package fault_test

import (
	"slices"
	"testing"

	"sluice/internal/base/fault"
)

func TestCompared(t *testing.T) {
	const old = "// unchanged\n"
	for name, source := range map[string]string{
		"a.go":   "package a\nfunc f() {\nif a == 42 || b == 1 || c == 'x' || d > 7 {}\nswitch s {\ncase \"bob\", \"\":\n}\n}",
		"a.js":   "if (a === 42 && typeof b === 'string' || ['bob'].includes(c)) f('other')",
		"a.rs":   "fn f() { match a { 42 => 7, _ => 8 }; s == \"bob\"; }",
		"A.java": "class A { void f() { if (a != 42 && \"bob\".equals(s)) g(9); } }",
		"a.kt":   "fun f() = when (a) {\n42 -> 7\n\"bob\" -> 8\n}",
		"a.py":   "if a in (42, 'bob'):\n    for b in (7, 8): pass\n",
	} {
		var got []string
		for _, literal := range fault.Compared(name, []byte(old), []byte(old+source)) {
			got = append(got, literal.Value)
		}
		if !slices.Equal(got, []string{"42", "bob"}) {
			t.Errorf("%s: got %q", name, got)
		}
		if same := fault.Compared(name, []byte(source), []byte(source)); len(same) > 0 {
			t.Errorf("%s: unchanged lines give %v", name, same)
		}
	}
}

func TestLiterals(t *testing.T) {
	got := fault.Literals("a.py", []byte("f('a', r\"b\", 1.5, -2)  # 'c' 3\n"))
	if want := []string{"a", "b", "1.5", "2", "-2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
