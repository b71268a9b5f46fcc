package proc_test

import (
	"os"
	"testing"

	"sluice/internal/proc"
)

func TestMain(m *testing.M) {
	proc.ServeIfWarden()
	os.Exit(m.Run())
}

func TestPlaceholdersStayData(t *testing.T) {
	const hostile = `a b'c"d $(echo x) ` + "`echo y`" + ` ; * \`
	values := proc.Values{"file": {hostile}, "files": {"one two", hostile}, "none": nil}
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
		argv, env, err := proc.Shell(command, values)
		if err != nil {
			t.Fatal(err)
		}
		out, err := proc.Cmd{Argv: argv, Env: append(os.Environ(), env...), Dir: t.TempDir()}.Output(t.Context())
		if string(out) != want || err != nil {
			t.Errorf("%s\nran as  %s\nprinted %s (%v)\nnot     %s", command, argv[2], out, err, want)
		}
	}
}
