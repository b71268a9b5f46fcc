package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unpaged drops each `| tail`, `| head` or `| tee` that ends a pipeline, since sh would give its exit code
// in place of the command's.
func Unpaged(command string) string {
	file, err := parse(command)
	if err != nil {
		return command
	}
	var cuts []edit
	for _, statement := range file.Stmts {
		cuts = append(cuts, pagersIn(statement, len(file.Stmts) == 1)...)
	}
	return strings.TrimSpace(apply(command, cuts))
}

// pagersIn returns the edits that remove a statement's pagers. A tee goes only if the statement is the whole
// command, since anything after it may read its file.
func pagersIn(statement *syntax.Stmt, whole bool) []edit {
	binary, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return nil
	}
	if binary.Op != syntax.Pipe {
		return append(pagersIn(binary.X, false), pagersIn(binary.Y, false)...)
	}
	call, ok := binary.Y.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(binary.Y.Redirs) > 0 {
		return nil
	}
	program := call.Args[0].Lit()
	if program == "tail" || program == "head" || program == "tee" && whole {
		return append(pagersIn(binary.X, false), edit{start: binary.OpPos.Offset(), end: call.End().Offset()})
	}
	return nil
}
