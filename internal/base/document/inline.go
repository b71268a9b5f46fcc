package document

import (
	"regexp"
	"sync"
)

var (
	codeSpan       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("``.+?``|`[^`]+`") })
	linkDefinition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[^\]]+\]:\s`) })
)

// CodeSpans returns where a text has code between backticks. The spans include those.
func CodeSpans(text string) []Span {
	var spans []Span
	for _, at := range codeSpan().FindAllStringIndex(text, -1) {
		spans = append(spans, Span{at[0], at[1]})
	}
	return spans
}

// CodeIn returns a text's code spans, with their backticks.
func CodeIn(text string) []string { return codeSpan().FindAllString(text, -1) }

// ReplaceCode puts a mark in place of each code span.
func ReplaceCode(text, mark string) string { return codeSpan().ReplaceAllLiteralString(text, mark) }

// DefinesLink reports whether the line is one such as "[1.2.0]: https://…".
func (l Line) DefinesLink() bool { return linkDefinition().MatchString(l.Text) }
