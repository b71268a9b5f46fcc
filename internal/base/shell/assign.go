package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// PrefixAssignments puts shell text before each value that a command assigns to a variable, also through env.
// Text that is no shell's is returned as it is.
func PrefixAssignments(command, variable, prefix string) string {
	file, err := parse(command)
	if err != nil {
		return command
	}
	var edits []edit
	insert := func(node syntax.Node) {
		value, assigns := strings.CutPrefix(written(command, node), variable+"=")
		if assigns && value != "" {
			at := node.Pos().Offset() + uint(len(variable+"="))
			edits = append(edits, edit{at, at, prefix})
		}
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			insert(node)
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() == "env" {
				for _, word := range node.Args {
					insert(word)
				}
			}
		}
	}
	return apply(command, edits)
}
