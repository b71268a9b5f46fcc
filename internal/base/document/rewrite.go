package document

import "strings"

// Plain returns all the text with plain line ends, the last line's included.
func (d *Document) Plain() string {
	text := strings.ReplaceAll(d.Text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

// Rewrite returns the file's bytes with another plain text in it. The encoding stays, lines that
// were there keep their ends, and new lines get the file's own.
func (d *Document) Rewrite(text string) ([]byte, error) {
	ends, at := map[string][]string{}, 0
	for line := range strings.Lines(d.Text) {
		if content := strings.TrimRight(line, "\r\n"); content != line {
			ends[content] = append(ends[content], d.original[at+len(content):at+len(line)])
		}
		at += len(line)
	}
	var out strings.Builder
	newline := d.Newline()
	for line := range strings.Lines(text) {
		content := strings.TrimSuffix(line, "\n")
		end := newline
		if known := ends[content]; len(known) > 0 {
			end, ends[content] = known[0], known[1:]
		}
		out.WriteString(content)
		out.WriteString(end)
	}
	return d.Apply([]Edit{{Span{0, len(d.Text)}, out.String()}})
}
