package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"sluice/internal/base/finding"
)

// filter is the last thing that output passes. Titles, names and agents' words may hold escapes, and any stream
// may end up on a terminal, so no command has to think of them.
type filter struct {
	out   io.Writer
	clean func(string) string

	mu sync.Mutex
	// partial is the start of a character that the last write cut in two.
	partial []byte
}

// plainText returns a writer that drops whatever a terminal would act on.
func plainText(out io.Writer) io.Writer { return &filter{out: out, clean: finding.Plain} }

// plainJSON returns a writer that spells those characters as JSON escapes, so that the values stay the same.
func plainJSON(out io.Writer) io.Writer { return &filter{out: out, clean: escapeControls} }

// Unfiltered is for the live view, which draws with escapes.
func (f *filter) Unfiltered() io.Writer { return f.out }

func (f *filter) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.partial) == 0 && isPlainASCII(p) {
		return f.out.Write(p)
	}
	text := string(f.partial) + string(p)
	whole := wholeCharacters(text)
	f.partial = []byte(text[whole:])
	if _, err := io.WriteString(f.out, f.clean(text[:whole])); err != nil {
		return 0, err
	}
	return len(p), nil
}

func isPlainASCII(p []byte) bool {
	for _, b := range p {
		if b > '~' || b < ' ' && b != '\n' {
			return false
		}
	}
	return true
}

// wholeCharacters returns the length of a text without the unfinished character at its end.
func wholeCharacters(text string) int {
	for at := max(len(text)-utf8.UTFMax+1, 0); at < len(text); at++ {
		if !utf8.FullRuneInString(text[at:]) {
			return at
		}
	}
	return len(text)
}

// escapeControls covers what encoding/json leaves as it is: DEL, the C1 controls and those of bidirectional text.
func escapeControls(json string) string {
	var escaped strings.Builder
	for _, r := range json {
		if r > '~' && (r == utf8.RuneError || finding.IsControl(r)) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
