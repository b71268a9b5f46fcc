package specops

import (
	"strings"
	"testing"

	"sluice/internal/base/document"
)

func FuzzPageKeepsItsText(f *testing.F) {
	f.Add("\n# Title\n\n## REQ-001 — A\n\nText\n\n| ID | Event |\n|---|---|\n| E-1 | a |\n\n| E-2 | b |\nAfter\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := document.Decode("a.md", []byte(text))
		if err != nil {
			t.Skip("not text")
		}
		p := readPage(doc.Plain())
		if got := p.with(p.parts); strings.TrimSpace(got) != strings.TrimSpace(doc.Plain()) {
			t.Errorf("%q is written as %q", doc.Plain(), got)
		}
	})
}
