package risk

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Pin is a version that a change moves, and the name that stands before it on its line.
type Pin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

var (
	versionWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+(\.\d+)*([-+][\w.]+)?$`) })
	digestWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{7,64}$`) })
)

// Repinned returns the versions that an edit moves, or nothing if it does anything else as well.
func Repinned(before, after []byte) []Pin {
	old, edited := strings.Split(string(before), "\n"), strings.Split(string(after), "\n")
	if len(old) != len(edited) {
		return nil
	}
	var pins []Pin
	for i, line := range edited {
		if line == old[i] {
			continue
		}
		pin, ok := repinned(old[i], line)
		if !ok {
			return nil
		}
		if !slices.Contains(pins, pin) {
			pins = append(pins, pin)
		}
	}
	return pins
}

func repinned(old, line string) (Pin, bool) {
	was, words := pinWords(old), pinWords(line)
	for i := 1; i < min(len(was), len(words)); i++ {
		if was[i] != words[i] {
			at := strings.LastIndex(line, words[i])
			onlyThat := line[:at]+was[i]+line[at+len(words[i]):] == old
			return Pin{words[i-1], words[i]}, onlyThat && isVersion(was[i]) && isVersion(words[i])
		}
	}
	return Pin{}, false
}

func isVersion(word string) bool {
	return versionWord().MatchString(word) || digestWord().MatchString(word)
}

func pinWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_+-", r)
	})
}

// AskedFor reports whether a person's request spells out the whole edit: each version, and what it is
// the version of. The project's own version needs no name.
func (s Sensitive) AskedFor(request string) bool {
	words := pinWords(request)
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".")
	}
	return len(s.Pins) > 0 && !slices.ContainsFunc(s.Pins, func(pin Pin) bool {
		named := pin.Name == "version" && len(s.Pins) == 1 || slices.Contains(words, pin.Name)
		return !named || !slices.ContainsFunc(words, pin.spelledBy)
	})
}

func (p Pin) spelledBy(word string) bool {
	bothDigests := digestWord().MatchString(word) && digestWord().MatchString(p.Version)
	shortDigest := bothDigests && strings.HasPrefix(p.Version, word)
	return shortDigest || strings.TrimPrefix(word, "v") == strings.TrimPrefix(p.Version, "v")
}
