package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sluice/internal/base/document"
)

// pattern compiles on first use, so that commands that read no plan do not pay for it. It ignores
// letter case, and ' stands for a backtick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)" + strings.ReplaceAll(expression, "'", "`"))
	})
}

// Bytes that a brief takes from outside its task.
const (
	longestGoal     = 1200
	longestCitation = 2500
)

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// words returns the text's words in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordChar(r) })
}

// slug makes a name safe in a file name.
func slug(name string) string {
	const longest = 60
	letters := []rune(strings.Join(words(norm.NFC.String(name)), "-"))
	return strings.TrimRight(string(letters[:min(len(letters), longest)]), "-")
}

// among reports whether a word is in a list that spaces separate.
func among(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// unique drops repeats and empty values, and keeps the order.
func unique[T comparable](values []T) []T {
	var zero T
	var kept []T
	seen := map[T]bool{zero: true}
	for _, value := range values {
		if !seen[value] {
			kept, seen[value] = append(kept, value), true
		}
	}
	return kept
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// bounded cuts text to a size, at the end of a line where it can, and says where the rest is.
func bounded(text string, size int, file string) string {
	if len(text) <= size {
		return text
	}
	text = strings.ToValidUTF8(text[:size], "")
	if end := strings.LastIndexByte(text, '\n'); end > size/2 {
		text = text[:end]
	}
	if marks := document.UnclosedFence(text); marks != "" {
		text += "\n" + marks
	}
	return text + "\n\n(The rest is in " + file + ".)"
}

// plainTitle takes emphasis and leading punctuation off a title.
func plainTitle(text string) string {
	return strings.TrimSpace(strings.TrimLeft(strings.ReplaceAll(text, "**", ""), " :：.)]—–-"))
}

// withoutSpans replaces each code span with a mark, leaving what the prose itself says.
func withoutSpans(text string) string { return document.ReplaceCode(text, "§") }

// statements returns the prose of the lines, a paragraph or a list item at a time.
func statements(lines []document.Line) []string {
	var all []string
	for i := 0; i < len(lines); {
		text, next := statementAt(lines, i)
		i = next
		if text != "" {
			all = append(all, text)
		}
	}
	return all
}

// statementAt returns the prose that starts on a line, unwrapped, and the index after it.
func statementAt(lines []document.Line, i int) (string, int) {
	if lines[i].Kind != document.Prose || lines[i].Blank() {
		return "", i + 1
	}
	parts := []string{lines[i].Content}
	size := len(lines[i].Content)
	for i++; i < len(lines) && size < longestStatement && lines[i-1].Level == 0 && continues(lines[i]); i++ {
		parts = append(parts, lines[i].Content)
		size = size + len(lines[i].Content) + 1
	}
	return strings.Join(parts, " "), i
}

func continues(line document.Line) bool {
	if line.Kind != document.Prose || line.Blank() || line.Item || line.Level > 0 ||
		strings.HasPrefix(line.Content, "`") && line.Indent == 0 {
		return false
	}
	name, _ := labelOf(line)
	return name == ""
}
