package document

import "strings"

// LooksLikeHeading reports whether a reader would take the line for a heading, though Markdown may not: it starts
// with # or is all in bold. Like LooseItem, it is for what models write, and also looks at lines of code.
func (l Line) LooksLikeHeading() bool {
	text := strings.TrimSuffix(strings.TrimSpace(l.Text), ":")
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && strings.Count(text, "**") == 2
	return bold || strings.HasPrefix(text, "#")
}

// LooseItem returns the text of a list item that is not indented. Its marker may be any run of dashes, stars,
// digits and dots, such as "1.2" or "--".
func (l Line) LooseItem() (text string, ok bool) {
	text = strings.TrimLeft(l.Text, "-*0123456789.")
	return text, text != l.Text && strings.HasPrefix(text, " ")
}
