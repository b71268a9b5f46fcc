package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Chain cuts a line such as `A=1 b c && d` into commands and words, which keep their quotes. It returns nil for
// a line that uses more of the shell than that and globs.
func Chain(line string) [][]string {
	line = strings.TrimSpace(line)
	file, err := parsePortable(line)
	if err != nil || len(file.Stmts) != 1 || strings.Contains(line, "\n") {
		return nil
	}
	var commands [][]string
	for node := range syntax.Preorder(file) {
		if !fitsChain(node) {
			return nil
		}
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, assignment := range call.Assigns {
			words = append(words, written(line, assignment))
		}
		for _, word := range call.Args {
			words = append(words, written(line, word))
		}
		commands = append(commands, words)
	}
	return commands
}

func fitsChain(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.CallExpr, *syntax.Assign, *syntax.Word, *syntax.SglQuoted, *syntax.DblQuoted:
		return true
	case *syntax.Stmt:
		return !node.Negated && !node.Semicolon.IsValid() // an & counts as a semicolon
	case *syntax.BinaryCmd:
		return node.Op == syntax.AndStmt
	case *syntax.Lit:
		return !strings.ContainsAny(node.Value, `$\`)
	}
	return false
}
