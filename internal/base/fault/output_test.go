package fault_test

import (
	"slices"
	"testing"

	"sluice/internal/base/fault"
)

func TestResultsThatArePrintedOrHaveFields(t *testing.T) {
	for _, c := range []struct {
		name, source, before, after string
		telling                     bool
	}{
		{"a.js", "const text = process.argv[2];\nconsole.log(slug(text));\n", "console.log(slug(text));", "", true},
		{"a.py", "def main():\n    print(fee(1))\n    return 0\n", "print(fee(1))", "", true},
		{"a.py", "def fee(n):\n    print(n)\n    return n\n", "print(n)", "", false},
		{
			"a.py", "def f(c):\n    return {'n': len(c), 'a': c.a}\n", "return {'n': len(c), 'a': c.a}",
			"return {'n': None, 'a': c.a}", true,
		},
		{"a.go", "package a\nfunc New(n int) *V {\n\treturn &V{\n\t\tn: n,\n\t}\n}\n", "n: n,", "", true},
		{"a.py", "def f(c):\n    if c:\n        return None\n    return c\n", "return None", "return 0", true},
		{"a.js", "const name = /^a+$/;\n", "const name = /^a+$/;", "const name = /(?:)/;", true},
		{
			"a.ts", "function f(u: U) {\n  return { to: u.mail };\n}\n", "return { to: u.mail };",
			"return { to: undefined };", true,
		},
	} {
		faults, err := fault.In(c.name, nil, []byte(c.source))
		at := slices.IndexFunc(faults, func(f fault.Fault) bool { return f.Before == c.before && f.After == c.after })
		if err != nil || at < 0 || faults[at].IsTelling() != c.telling {
			t.Errorf("%q gives %+v, %v", c.source, faults, err)
		}
	}
}
