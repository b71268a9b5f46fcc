package document

import (
	"regexp"
	"strings"
	"sync"
)

type laxPatterns struct{ entry, quoted, syntax, flowMap *regexp.Regexp }

var lax = sync.OnceValue(func() laxPatterns {
	return laxPatterns{
		entry:   regexp.MustCompile(`^( *(?:- +)*)((?:\w[\w .-]*|"[^"]*"|'[^']*'|<<):)?`),
		quoted:  regexp.MustCompile(`^("([^"\\]|\\["\\])*"|'([^']|'')*')(\s+#.*)?$`),
		syntax:  regexp.MustCompile(`^(null|~|[|>][-+\d]*|\*[\w-]+|&[\w-]+( .*)?|!!\w+( .*)?)$`),
		flowMap: regexp.MustCompile(`^\{\s*(["']?[\w-]+["']?:.*)?\}$`),
	}
})

// strictYAML quotes the one-line values that csda takes as plain text and YAML would refuse or
// misread: those that hold ": ", start with "{{", "@" or a backtick, or have stray quotes. In
// double quotes a backslash stays, as in "C:\new", unless all are \" or \\. Lines keep their numbers.
func strictYAML(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		lines[i] = strings.TrimRight(lines[i], " \t") // the parser refuses a tab on a blank line
		match := lax().entry.FindStringSubmatch(lines[i])
		lead := match[1]
		key := match[2]
		rest := lines[i][len(match[0]):]
		column := len(lead)
		isItem := strings.Contains(lead, "-")
		if isItem && (key == "" || rest != "" && rest[0] != ' ' && rest[0] != '\t') {
			column, key, rest = strings.LastIndex(lead, "-"), "", key+rest // "- http://host" has no key
		}
		rest = strings.TrimSpace(rest)
		value := uncommented(rest)
		anchorOnly := strings.HasPrefix(value, "&") && !strings.Contains(value, " ")
		if key == "" && !isItem || value == "" || anchorOnly {
			continue
		}
		if last := continued(lines, i, column); last > i {
			i = last
		} else if quoted := lax().quoted.FindStringSubmatch(rest); quoted == nil {
			lines[i] = lead + strings.TrimLeft(key+" "+strictValue(value), " ")
		} else if rest[0] == '"' && strings.Contains(quoted[1], "\t") { // the parser loses its place after such a tab
			lines[i] = lead + strings.TrimLeft(key+" "+strings.ReplaceAll(quoted[1], "\t", `\t`), " ")
		} else if key != "" {
			lines[i] = lead + key + " " + rest
		}
	}
	return strings.Join(lines, "\n")
}

// continued returns the last line of the value that starts on line i.
func continued(lines []string, i, column int) int {
	for next := i + 1; next < len(lines); next++ {
		text := strings.TrimLeft(lines[next], " \t")
		if text == "" || text[0] == '#' {
			continue
		}
		if len(lines[next])-len(text) <= column {
			break
		}
		i = next
	}
	return i
}

// uncommented cuts a comment that stands outside quotes. An apostrophe inside a word is no quote.
func uncommented(value string) string {
	var quote byte
	for i := range len(value) {
		switch c := value[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'' && (i == 0 || strings.IndexByte(" [,=", value[i-1]) >= 0):
			quote = c
		case c == '#' && (i == 0 || value[i-1] == ' ' || value[i-1] == '\t'):
			return strings.TrimSpace(value[:i])
		}
	}
	return value
}

func strictValue(value string) string {
	if lax().syntax.MatchString(value) || lax().flowMap.MatchString(value) {
		return value
	}
	if !strings.HasPrefix(value, "[") || !strings.HasSuffix(value, "]") {
		return singleQuoted(value)
	}
	inner := strings.TrimSpace(value[1 : len(value)-1])
	if inner == "" || strings.ContainsAny(inner[:1], `"'[*`) || lax().flowMap.MatchString(inner) ||
		strings.Contains(inner, `, "`) {
		return value
	}
	items := strings.Split(strings.TrimSuffix(inner, ","), ",")
	for i, item := range items {
		items[i] = singleQuoted(strings.TrimSpace(item))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func singleQuoted(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		value = value[1:last]
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}
