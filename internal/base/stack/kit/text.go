package kit

import (
	"regexp"
	"slices"
	"sync"
)

// Pattern compiles expression on first use, to keep start-up fast.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Captures returns the groups that took part in each match of re.
func Captures(re *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range re.FindAllStringSubmatch(text, -1) {
		found = append(found, slices.DeleteFunc(match[1:], func(group string) bool { return group == "" })...)
	}
	return found
}

var leadingComment = Pattern(`(?ms)^[ \t]*(?:/\*.*?\*/|//[^\n]*)`)

// WithoutComments removes the C-style comments that begin a line, which is how tests are disabled.
func WithoutComments(source string) string { return leadingComment().ReplaceAllString(source, "") }
