package document

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/finding"
)

func parseYAML(text string) (*Node, error) {
	doc, err := Decode("a.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return doc.YAML()
}

func show(n *Node) string {
	var parts []string
	for _, item := range n.Items() {
		parts = append(parts, show(item))
	}
	for _, field := range n.Fields() {
		parts = append(parts, field.Key+"="+show(field.Value))
	}
	return map[Shape]string{
		Empty: "nil", Scalar: "<" + n.Text() + ">",
		List: "[" + strings.Join(parts, " ") + "]", Map: "{" + strings.Join(parts, " ") + "}",
	}[n.Shape()]
}

func TestYAMLValues(t *testing.T) {
	for text, want := range map[string]string{
		"a: \"b\tc\"\t\n \t\nd:\te":              "{a=<b\tc> d=<e>}",
		"# nothing":                              "nil",
		"b: 1.10\na: 007\nc: no\nd:\ne: null":    "{b=<1.10> a=<007> c=<no> d=nil e=nil}",
		"\ufeff---\r\na: x # why\r\nb: y#z\r\n":  "{a=<x> b=<y#z>}",
		"a: Role: don't guess # why":             "{a=<Role: don't guess>}",
		"a: {{NAME}} app\nb: {file}\nc: @me":     "{a=<{{NAME}} app> b=<{file}> c=<@me>}",
		`a: "C:\new\dir"`:                        `{a=<C:\new\dir>}`,
		`a: "say \"hi\" # now"`:                  `{a=<say "hi" # now>}`,
		`a: "run "$(cat x)""`:                    `{a=<run "$(cat x)">}`,
		`a: "$BIN" --go`:                         `{a=<"$BIN" --go>}`,
		"a: 'it's'\nb: 'it''s'\nc:d\ne:'f'":      "{a=<it's> b=<it's> c=<d> e=<f>}",
		"a: [x, /y/{id}]\nb: []\nc: [\"p, q\"]":  "{a=[<x> </y/{id}>] b=[] c=[<p, q>]}",
		"a: [ -f x ] && y\nb: *.go\nc: >= 3":     "{a=<[ -f x ] && y> b=<*.go> c=<>= 3>}",
		"a:\n- http://h\n- k: v: w\n  l: 2\n- z": "{a=[<http://h> {k=<v: w> l=<2>} <z>]}",
		"a: |\n  k: v: w\n  - @x\nb: {c: 1.0}":   "{a=<k: v: w\n- @x\n> b={c=<1.0>}}",
		"a: one\n  two\nb: [\n  x,\n  y\n]":      "{a=<one two> b=[<x> <y>]}",
		"a: &p\n  x: 1\nb:\n  <<: *p\n  y: 2":    "{a={x=<1>} b={y=<2> x=<1>}}",
	} {
		if node, err := parseYAML(text); err != nil || show(node) != want {
			t.Errorf("%q gives %s, %v; want %s", text, show(node), err, want)
		}
	}
}

func TestYAMLLines(t *testing.T) {
	node, err := parseYAML("# top\r\na:\r\n\r\n  - x: 'y'\r\n    z: w: v\r\n")
	if err != nil {
		t.Fatal(err)
	}
	item := node.Get("a").Items()[0]
	if got := fmt.Sprint(node.Fields()[0].Line, item.Line(), item.Get("z").Line(), node.Get("b").Get("c").Line()); got != "2 4 5 0" {
		t.Errorf("lines are %s", got)
	}
}

func TestYAMLLongList(t *testing.T) {
	if node, err := parseYAML("a:\n" + strings.Repeat("- b: 1\n  c: 2\n", 2000)); len(node.Get("a").Items()) != 2000 {
		t.Error(err)
	}
}

func FuzzYAML(f *testing.F) {
	f.Add("a: &p\n  - b: 'c' # d\n    e: [f, {g: h}]\ni: *p\nj: |\n  k\nl: !!str \"m\"\n<<: {}\n")
	f.Fuzz(func(t *testing.T, text string) {
		if node, err := parseYAML(text); err != nil && finding.From(err)[0].Fix == "" || err == nil && node == nil {
			t.Errorf("%q gives %v", text, err)
		}
	})
}

func TestYAMLFaults(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := range 40 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ text, code string }{
		{"a: 1\na: 2", "invalid_yaml"},
		{"a:\n\tb: 2", "invalid_yaml"},
		{"a: &a [*a]", "invalid_yaml"},
		{"a: 1\n---\nb: 2", "invalid_yaml"},
		{bomb.String(), "yaml_too_complex"},
		{strings.Repeat("- a:\n", 6000), "yaml_too_complex"},
		{strings.Repeat("a:\n  - b: 1\n", 2000), "yaml_too_complex"},
		{strings.Repeat("[", 50_000), "yaml_too_complex"},
		{"{" + strings.Repeat("a: 1, ", 1001) + "}", "yaml_too_complex"},
		{strings.Repeat("- ", 50_000) + "x", "yaml_too_complex"},
	} {
		_, err := parseYAML(c.text)
		if got := finding.From(err); len(got) != 1 || got[0].Code != c.code || got[0].Line == 0 || got[0].Fix == "" {
			t.Errorf("%.30q gives %+v, want %s with a line and a fix", c.text, got, c.code)
		}
	}
}
