package shell_test

import (
	"testing"

	"sluice/internal/base/shell"
)

func TestPrefixAssignments(t *testing.T) {
	for command, want := range map[string]string{
		`P="$PWD" pytest`:        `P=x:"$PWD" pytest`,
		`export P=src && pytest`: `export P=x:src && pytest`,
		`env A=1 P=. pytest`:     `env A=1 P=x:. pytest`,
		`P= PP=1 echo P=1`:       `P= PP=1 echo P=1`,
		`P='unclosed`:            `P='unclosed`,
	} {
		got := shell.PrefixAssignments(command, "P", "x:")
		if got != want {
			t.Errorf("%s gives %s, want %s", command, got, want)
		}
	}
}
