package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Values gives each placeholder of a shell command its words.
type Values map[string][]string

// Shell returns the arguments and extra environment that run command with its placeholders
// filled. Values travel in variables and never become shell text, however a placeholder is quoted.
func Shell(command string, values Values) (argv, env []string, err error) {
	variables := map[string][]string{}
	for name, words := range values {
		for i, word := range words {
			if strings.Contains(command, "{"+name+"}") {
				variable := fmt.Sprintf("SLUICE_ARG_%s_%d", strings.ToUpper(name), i)
				variables[name] = append(variables[name], "${"+variable+"}")
				env = append(env, variable+"="+word)
			}
		}
		if len(words) == 0 {
			variables[name] = nil
		}
	}
	script, err := substitute(command, variables)
	return []string{"sh", "-c", script}, env, err
}

func substitute(command string, variables map[string][]string) (string, error) {
	file, err := parse(command)
	if err != nil {
		return "", err
	}
	var edits []edit
	fill := func(node syntax.Node, before, between, after string) {
		start := node.Pos().Offset()
		end := node.End().Offset()
		var pairs []string
		for name, references := range variables {
			filled := before + strings.Join(references, between) + after
			if len(references) == 0 {
				filled = ""
			}
			pairs = append(pairs, "${"+name+"}", "${"+name+"}", "{"+name+"}", filled)
		}
		edits = append(edits, edit{start, end, strings.NewReplacer(pairs...).Replace(command[start:end])})
	}
	handled := map[syntax.Node]bool{}
	for node := range syntax.Preorder(file) {
		if handled[node] {
			continue
		}
		switch node := node.(type) {
		case *syntax.CallExpr:
			// The script of `sh -c '…'` is parsed again, so it gets the same treatment.
			if word, script, ok := innerScript(node); ok {
				script, err = substitute(script, variables)
				if err != nil {
					return "", err
				}
				quoted := "'" + strings.ReplaceAll(script, "'", `'\''`) + "'"
				edits = append(edits, edit{word.Pos().Offset(), word.End().Offset(), quoted})
				for inner := range syntax.Preorder(word) {
					handled[inner] = true
				}
			}
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				if _, ok := part.(*syntax.Lit); ok {
					fill(part, "", " ", "")
					handled[part] = true
				}
			}
		case *syntax.SglQuoted:
			fill(node, `'"`, " ", `"'`)
		case *syntax.Lit:
			fill(node, `"`, `" "`, `"`)
		}
	}
	return apply(command, edits), nil
}

// innerScript finds the script argument of a shell that the call starts.
func innerScript(call *syntax.CallExpr) (*syntax.Word, string, bool) {
	for i := 0; i+2 < len(call.Args); i++ {
		program := path.Base(call.Args[i].Lit())
		flag := call.Args[i+1].Lit()
		word := call.Args[i+2]
		isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, program)
		if !isShell || !strings.HasPrefix(flag, "-") || !strings.HasSuffix(flag, "c") {
			continue
		}
		script, ok := literal(word.Parts)
		_, single := word.Parts[0].(*syntax.SglQuoted)
		return word, script, ok && (single && len(word.Parts) == 1 || !strings.Contains(script, `\`))
	}
	return nil, "", false
}
