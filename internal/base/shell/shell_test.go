package shell_test

import (
	"os"
	"reflect"
	"testing"

	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
)

func TestPlaceholdersStayData(t *testing.T) {
	const hostile = `a b'c"d $(echo x) ` + "`echo y`" + ` ; * \`
	values := shell.Values{"file": {hostile}, "files": {"one two", hostile}, "none": nil}
	for command, want := range map[string]string{
		`printf '<%s>' {file}`:                      "<" + hostile + ">",
		`printf '<%s>' "{file}"`:                    "<" + hostile + ">",
		`printf '<%s>' '{file}'`:                    "<" + hostile + ">",
		`printf '<%s>' --in={file}.x`:               "<--in=" + hostile + ".x>",
		`x={file}; printf '<%s>' "$x"`:              "<" + hostile + ">",
		`printf '<%s>' "$(printf %s {file})"`:       "<" + hostile + ">",
		`sh -c 'printf "<%s>" {file}'`:              "<" + hostile + ">",
		`env A=1 sh -ec "printf '<%s>' {file}"`:     "<" + hostile + ">",
		`printf '<%s>' {files}`:                     "<one two><" + hostile + ">",
		`printf '<%s>' a {none} b`:                  "<a><b>",
		`file=own; printf '<%s>' ${file} '{other}'`: "<own><{other}>",
	} {
		argv, env, err := shell.Shell(command, values)
		if err != nil {
			t.Fatal(err)
		}
		out, err := proc.Cmd{Argv: argv, Env: append(os.Environ(), env...), Dir: t.TempDir()}.Output(t.Context())
		if string(out) != want || err != nil {
			t.Errorf("%s\nran as  %s\nprinted %s (%v)\nnot     %s", command, argv[2], out, err, want)
		}
	}
}

func TestUnpaged(t *testing.T) {
	for command, want := range map[string]string{
		"pytest -v 2>&1 | tail -20":        "pytest -v 2>&1",
		"a | grep b | head -3 | tail -1":   "a | grep b",
		"cd x && a | tail && b | head; c":  "cd x && a  && b ; c",
		"a | tee log":                      "a",
		"a | tee log && grep b log":        "a | tee log && grep b log",
		"a | tail -1 | grep ok":            "a | tail -1 | grep ok",
		"a | head -1 >first":               "a | head -1 >first",
		`test "$(a | head -1)" = '| tail'`: `test "$(a | head -1)" = '| tail'`,
	} {
		if got := shell.Unpaged(command); got != want {
			t.Errorf("%s became %s, want %s", command, got, want)
		}
	}
}

func TestChain(t *testing.T) {
	for line, want := range map[string][][]string{
		`tsc&&jest --ci`:                 {{"tsc"}, {"jest", "--ci"}},
		`A=1 B= node 'a b' "t/**" *.js`:  {{"A=1", "B=", "node", "'a b'", `"t/**"`, "*.js"}},
		`export A='$x' && b && c {d,e}f`: {{"export", "A='$x'"}, {"b"}, {"c", "{d,e}f"}},
	} {
		if got := shell.Chain(line); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
	for _, line := range []string{
		"", "a &&", "a &&\nb", "a; b", "a;", "a &", "a || b", "a | b", "a >b", "(a)", "! a", "a # b", "a $B", `a "$(b)"`,
		`a\ b`, "a 'b",
	} {
		if got := shell.Chain(line); got != nil {
			t.Errorf("%q gives %q, want none", line, got)
		}
	}
}

func TestStatements(t *testing.T) {
	got := shell.Statements("A=1; cd b\n# above\nc | d # beside\n# below")
	want := []shell.Statement{
		{Text: "A=1", Simple: true, OnlyAssigns: true},
		{Text: "cd b", Simple: true},
		{Text: "c | d", Above: []string{" above"}, After: []string{" beside", " below"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEffects(t *testing.T) {
	got, err := shell.EffectsOf(`for f in *; do cat $f "$HOME"; done & wait`)
	want := shell.Effects{Calls: [][]string{{"cat", "", ""}, {"wait"}}, Inherited: []string{"HOME"}, Background: true}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	if _, err := shell.EffectsOf("diff <(a) b"); err == nil {
		t.Error("a command that only bash can run is taken")
	}
}
