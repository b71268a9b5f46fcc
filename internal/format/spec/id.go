package spec

import (
	"strings"
)

// IDsIn returns the requirement ids that text mentions.
func IDsIn(text string) []string {
	var ids []string
	for done := 0; ; {
		at := strings.Index(text[done:], "REQ-")
		if at < 0 {
			return ids
		}
		at += done
		if id := idAtStart(text[at:]); id != "" && (at == 0 || !isWordByte(text[at-1])) {
			ids, at = append(ids, id), at+len(id)-1
		}
		done = at + 1
	}
}

// idAtStart returns the id that text starts with: REQ, any words in capitals, and a number, joined by hyphens.
func idAtStart(text string) string {
	const longest = 200
	for end := len("REQ"); end < min(len(text), longest) && text[end] == '-'; {
		start := end + 1
		for end = start; end < len(text) && isWordByte(text[end]); {
			end++
		}
		switch word := text[start:end]; {
		case word != "" && strings.Trim(word, digits) == "":
			return text[:end]
		case word == "" || word[0] < 'A' || word != strings.ToUpper(word) || strings.Contains(word, "_"):
			return ""
		}
	}
	return ""
}

const digits = "0123456789"

func isWordByte(b byte) bool { return b == '_' || b != '-' && isIDChar(rune(b)) }

// cutID splits text that starts with a requirement id, perhaps in bold or brackets, from the rest.
func cutID(text string) (id, rest string, ok bool) {
	text = strings.TrimLeft(text, "*_`[ ")
	if len(text) < len("REQ-0") || !strings.EqualFold(text[:4], "REQ-") {
		return "", "", false
	}
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isIDChar))]
	id = idAtStart(strings.ToUpper(word))
	if id == "" {
		return "", "", false
	}
	return id, strings.TrimLeft(text[len(id):], "*_`] \t\u00a0:.—–-"), true
}

func isIDChar(r rune) bool {
	return r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z'
}

// ParseID returns a requirement's id in capitals.
func ParseID(text string) (id string, ok bool) {
	id, _, ok = cutID(text)
	return id, ok && len(id) == len(text)
}

// ScenarioPrefix returns how the ids of a requirement's scenarios start: "SCN-FE-" for REQ-FE-001.
func ScenarioPrefix(id string) string {
	return "SCN" + strings.TrimRight(strings.TrimPrefix(id, "REQ"), digits)
}
