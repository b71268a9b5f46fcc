package document

import "strings"

// EscapeBlocks keeps a text from opening a heading, a code block or a comment in the file that it is put into.
func EscapeBlocks(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t-*+")
		if strings.IndexAny(content, "#<") == 0 || startsWithFence(content) {
			line = strings.TrimSuffix(line, content) + `\` + content
		}
		out.WriteString(line)
	}
	return out.String()
}
