package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// launchers run the program that one of their arguments names.
	launchers = []string{"exec", "env", "command", "timeout", "nice", "nohup", "stdbuf", "time", "setsid", "npx"}
	// interpreters run the script that their first operand names.
	interpreters = []string{"sh", "bash", "dash", "zsh", "python", "node", "bun", "ruby", "perl", "php", "source"}
)

// Programs returns the programs and scripts that shell text runs, as it names them, with the variables of
// this process filled in. Text that is no shell's runs none.
func Programs(text string) []string {
	file, err := parse(text)
	if err != nil {
		return nil
	}
	settings := &expand.Config{Env: expand.ListEnviron(os.Environ()...)}
	var programs []string
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, arg := range call.Args {
			word, _ := expand.Literal(settings, arg) // one that takes a command to compute is empty
			words = append(words, word)
		}
		programs = append(programs, programsOf(words)...)
	}
	return programs
}

func programsOf(words []string) []string {
	if len(words) == 0 || words[0] == "" {
		return nil
	}
	name := filepath.Base(words[0])
	operand := 1 + slices.IndexFunc(words[1:], func(word string) bool {
		return word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=")
	})
	switch {
	case operand == 0:
	case slices.Contains(launchers, name):
		return append(words[:1:1], programsOf(words[operand:])...)
	case strings.HasSuffix(name, "sh") && words[operand-1] == "-c":
		return append(words[:1:1], Programs(words[operand])...)
	case slices.Contains(interpreters, strings.TrimRight(name, "0123456789.")), name == ".":
		return []string{words[0], words[operand]}
	}
	return words[:1]
}
