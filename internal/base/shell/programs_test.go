package shell_test

import (
	"strings"
	"testing"

	"sluice/internal/base/shell"
)

func TestPrograms(t *testing.T) {
	t.Setenv("TOOLS", "/tools")
	for line, want := range map[string]string{
		`sh "$TOOLS/agent.sh" {prompt_file}`:      "sh /tools/agent.sh",
		"timeout 9 env A=b /bin/x /data | tee /y": "timeout env /bin/x tee",
		"bash -c 'python3 -u /run.py /data'":      "bash python3 /run.py",
		"cat /repo/.env":                          "cat",
		"if then":                                 "",
	} {
		got := strings.Join(shell.Programs(line), " ")
		if got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
}
