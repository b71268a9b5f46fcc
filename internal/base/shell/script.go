package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Statement is one statement of a script.
type Statement struct {
	// Text is the statement as it is written, without a closing semicolon.
	Text string
	// Above holds the comments before it. After holds those beside it, and for the last one also those below.
	Above, After []string
	// Simple says that it is one command, and no list, pipeline or loop. OnlyAssigns says that it starts no program.
	Simple, OnlyAssigns bool
}

// Statements splits a portable script. It returns none for text that sh cannot read.
func Statements(script string) []Statement {
	file, err := parsePortable(script)
	if err != nil || len(file.Stmts) == 0 {
		return nil
	}
	var all []Statement
	for _, stmt := range file.Stmts {
		call, simple := stmt.Cmd.(*syntax.CallExpr)
		s := Statement{
			Text:        strings.TrimSuffix(strings.TrimSpace(written(script, stmt)), ";"),
			Simple:      simple,
			OnlyAssigns: simple && len(call.Args) == 0,
		}
		for _, comment := range stmt.Comments {
			if comment.Pos().After(stmt.Pos()) {
				s.After = append(s.After, comment.Text)
			} else {
				s.Above = append(s.Above, comment.Text)
			}
		}
		all = append(all, s)
	}
	last := &all[len(all)-1]
	for _, comment := range file.Last {
		last.After = append(last.After, comment.Text)
	}
	return all
}

// Effects is what running a command involves.
type Effects struct {
	// Calls holds each simple command as its words. A word that is quoted or computed is empty.
	Calls [][]string
	// Inherited names the variables that it reads without having set them.
	Inherited []string
	// Background says that it leaves something running.
	Background bool
}

// EffectsOf reads a portable command. Its error is the command's fault of syntax.
func EffectsOf(command string) (Effects, error) {
	var effects Effects
	file, err := parsePortable(command)
	if err != nil {
		return effects, err
	}
	assigned := map[string]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			effects.Background = effects.Background || node.Background
		case *syntax.Assign:
			assigned[node.Name.Value] = true
		case *syntax.WordIter:
			assigned[node.Name.Value] = true
		case *syntax.ParamExp:
			if !assigned[node.Param.Value] {
				effects.Inherited = append(effects.Inherited, node.Param.Value)
			}
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, word.Lit())
			}
			effects.Calls = append(effects.Calls, words)
		}
	}
	return effects, nil
}
