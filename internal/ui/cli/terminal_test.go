package cli

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"sluice/internal/base/finding"
)

const hostile = "é\x1b[2J世\x1b]0;title\a\u009b1m\r\u202e\x7f😀\t\n"

// inTwo writes a text through a filter, cut at a byte.
func inTwo(t *testing.T, filter func(io.Writer) io.Writer, text string, cut int) string {
	t.Helper()
	var out strings.Builder
	w := filter(&out)
	for _, part := range []string{text[:cut], text[cut:]} {
		if n, err := io.WriteString(w, part); n != len(part) || err != nil {
			t.Fatalf("wrote %d of %d bytes: %v", n, len(part), err)
		}
	}
	if got := out.String(); strings.ContainsFunc(got, finding.IsControl) || !utf8.ValidString(got) {
		t.Errorf("cut at %d, %q got through", cut, got)
	}
	return out.String()
}

func TestNoEscapeGetsThroughWhereverAWriteEnds(t *testing.T) {
	const text = "\x9b1m\xc2\x1b\x9b" + hostile
	for cut := range len(text) {
		got := inTwo(t, plainText, text, cut)
		if !strings.Contains(got, "é") || !strings.Contains(got, "世") || !strings.HasSuffix(got, "😀\t\n") {
			t.Errorf("cut at %d, only %q is left", cut, got)
		}
	}
}

func TestJSONKeepsItsValues(t *testing.T) {
	encoded, _ := json.Marshal(hostile)
	for cut := range len(encoded) {
		var got string
		if err := json.Unmarshal([]byte(inTwo(t, plainJSON, string(encoded), cut)), &got); err != nil || got != hostile {
			t.Errorf("cut at %d, it reads as %q, %v", cut, got, err)
		}
	}
}
