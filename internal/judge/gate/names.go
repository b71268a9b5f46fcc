package gate

import (
	"bytes"
	"strings"
	"unicode"

	"sluice/internal/base/testreport"
	"sluice/internal/format/spec"
)

// mentions reports whether a file's text holds a test's name, without its parameters and subtests.
func mentions(content []byte, test testreport.Case) bool {
	name, _, _ := strings.Cut(test.Name, "[")
	name, _, _ = strings.Cut(name, "/")
	return bytes.Contains(content, []byte(name))
}

// namesOf returns a requirement's ids and its scenarios' titles, as words.
func namesOf(r *spec.Requirement) (ids, titles []string) {
	for _, id := range append(r.ScenarioIDs(), r.ID) {
		words := asWords(id)
		if strings.ContainsAny(id, "0123456789") && distinctive(words) {
			ids = append(ids, words)
		}
	}
	for _, scenario := range r.Scenarios {
		words := asWords(scenario.Name)
		if words != " " {
			titles = append(titles, words)
		}
	}
	return ids, titles
}

// distinctive reports whether a name, as words, is unlikely to stand in another by chance: it has three
// words, or two with a number.
func distinctive(name string) bool {
	words := len(strings.Fields(name))
	return words > 2 || words == 2 && strings.ContainsAny(name, "0123456789")
}

// asWords writes a name as lower-case words between spaces, so that "REQ-001", "test_req_001" and
// "TestReq001" can be compared.
func asWords(name string) string {
	var out strings.Builder
	out.WriteByte(' ')
	runes := []rune(name)
	inWord := false
	for i, r := range runes {
		letterOrDigit := unicode.IsLetter(r) || unicode.IsDigit(r)
		if inWord && (!letterOrDigit || startsWord(runes, i)) {
			out.WriteByte(' ')
		}
		inWord = letterOrDigit
		if inWord {
			out.WriteRune(unicode.ToLower(r))
		}
	}
	if inWord {
		out.WriteByte(' ')
	}
	return out.String()
}

func startsWord(runes []rune, i int) bool {
	previous, r := runes[i-1], runes[i]
	endsAcronym := unicode.IsUpper(previous) && i+1 < len(runes) && unicode.IsLower(runes[i+1])
	startsCapitalized := unicode.IsUpper(r) && (unicode.IsLower(previous) || endsAcronym)
	return startsCapitalized || unicode.IsDigit(r) != unicode.IsDigit(previous)
}
