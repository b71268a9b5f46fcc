package spec

import (
	"regexp"
	"strings"
	"sync"
)

var idPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bREQ-(?:[A-Z][A-Z0-9]*-)*[0-9]+\b`) })

// IDsIn returns the requirement ids that text mentions.
func IDsIn(text string) []string {
	if !strings.Contains(text, "REQ-") {
		return nil
	}
	return idPattern().FindAllString(text, -1)
}

// cutID splits text that starts with a requirement id, perhaps in bold or brackets, from the rest.
func cutID(text string) (id, rest string, ok bool) {
	text = strings.TrimLeft(text, "*_`[ ")
	if len(text) < len("REQ-0") || !strings.EqualFold(text[:4], "REQ-") {
		return "", "", false
	}
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isIDChar))]
	id = idPattern().FindString(strings.ToUpper(word))
	if id == "" || !strings.EqualFold(id, word[:len(id)]) {
		return "", "", false
	}
	return id, strings.TrimLeft(text[len(id):], "*_`] \t\u00a0:.—–-"), true
}

func isIDChar(r rune) bool {
	return r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z'
}
