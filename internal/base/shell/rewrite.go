package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one word of a command.
type Word struct {
	// Text is the word as it is written.
	Text string
	// Value is what it says without its quotes. It is empty if the shell would compute it.
	Value string
}

// Words returns words that stay text in any sh, also where one spells a placeholder.
func Words(values ...string) []Word {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@"
	words := make([]Word, len(values))
	for i, value := range values {
		words[i] = Word{Text: value, Value: value}
		if value == "" || strings.Trim(value, harmless) != "" {
			// A placeholder is filled only within one pair of quotes.
			words[i].Text = "'" + strings.NewReplacer("'", `'\''`, "{", "{''").Replace(value) + "'"
		}
	}
	return words
}

// RewriteCalls gives each simple command of a line other words, or leaves it alone where rewrite returns nil.
// The variables in front of it and its redirections stay. It returns how many commands it rewrote.
func RewriteCalls(command string, rewrite func(call []Word) []Word) (rewritten string, count int) {
	file, err := parse(command)
	if err != nil {
		return command, 0
	}
	var edits []edit
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		words := make([]Word, len(call.Args))
		for i, word := range call.Args {
			words[i].Text = written(command, word)
			words[i].Value, _ = literal(word.Parts)
		}
		var texts []string
		for _, word := range rewrite(words) {
			texts = append(texts, word.Text)
		}
		if texts != nil {
			count++
			// The words are replaced one by one, since a redirection may stand among them.
			first := call.Args[0]
			edits = append(edits, edit{first.Pos().Offset(), first.End().Offset(), strings.Join(texts, " ")})
			for _, word := range call.Args[1:] {
				start := uint(len(strings.TrimRight(command[:word.Pos().Offset()], " ")))
				edits = append(edits, edit{start, word.End().Offset(), ""})
			}
		}
		return false // what its words compute is no command of the line
	})
	return apply(command, edits), count
}
