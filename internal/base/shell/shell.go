// Package shell splits, quotes and rewrites shell commands. It runs none.
package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse reads a command from the settings. Its author knows which shell sh is, so bash's syntax is allowed.
func parse(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// parsePortable reads a command that Sluice found in a file, and that any sh must be able to run.
func parsePortable(command string) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.Variant(syntax.LangPOSIX), syntax.KeepComments(true))
	return parser.Parse(strings.NewReader(command), "")
}

// written returns a node as it stands in the command.
func written(command string, node syntax.Node) string {
	return command[node.Pos().Offset():node.End().Offset()]
}

// Calls returns the simple commands in a shell line, each as its words. A word that the shell
// would compute is empty.
func Calls(command string) ([][]string, error) {
	file, err := parse(command)
	if err != nil {
		return nil, err
	}
	var calls [][]string
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				words[i], _ = literal(word.Parts)
			}
			calls = append(calls, words)
		}
	}
	return calls, nil
}

func literal(parts []syntax.WordPart) (string, bool) {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, ok := literal(part.Parts)
			if !ok {
				return "", false
			}
			text.WriteString(inner)
		default:
			return "", false
		}
	}
	return text.String(), true
}

// Quote returns text as one shell word, for commands that are shown to people.
func Quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return "''"
	}
	return quoted
}

// QuotePortable returns text as one word for any sh. Text with control characters has no such form.
func QuotePortable(text string) (word string, ok bool) {
	word, err := syntax.Quote(text, syntax.LangPOSIX)
	return word, err == nil
}

// edit replaces a range of a command's bytes.
type edit struct {
	start, end uint
	text       string
}

// apply makes edits that do not overlap.
func apply(command string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.start, a.start) })
	for _, e := range edits {
		command = command[:e.start] + e.text + command[e.end:]
	}
	return command
}
