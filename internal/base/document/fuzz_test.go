package document

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const markdown = "---\nwave: 1\nfiles: [a,\n  b]\n---\n# Title\n\nText\n===\n\n- [x] one\n  ```md\n  ```go\n  ```\n  ```\n<!-- a -->\n" +
	"| A | B |\n|---|---|\n| a \\| b | c | d |\n\n> quote\n\n<task a=\"b\">\n<name>N</name>\n</task>\n"

// seen returns what the readers make of a text, without offsets.
func seen(doc *Document) []string {
	var all []string
	lines := Lines(doc.Text)
	for _, l := range lines {
		all = append(all, fmt.Sprint(l.Kind, l.Number, l.Indent, l.Level, l.Item, l.Mark, l.Content))
	}
	outline := doc.Outline()
	for _, h := range outline.Headings {
		all = append(all, fmt.Sprint(h.Level, h.Line, h.Title, doc.Slice(h.Body)))
	}
	for _, table := range outline.Tables {
		for _, row := range append(table.Rows, table.Header) {
			for _, cell := range row.Cells {
				all = append(all, fmt.Sprint(row.Line, row.Overflows, cell.Text, doc.Slice(cell.Span)))
			}
		}
	}
	for _, block := range outline.Blocks {
		all = append(all, fmt.Sprint(block.Line, doc.Slice(block.Span)))
	}
	for _, element := range Elements(doc.Text, "task") {
		all = append(all, doc.Slice(element.Span))
	}
	return append(all, fmt.Sprint(FrontMatter(lines)), Join(lines))
}

func FuzzMarkdownIsTheSameFromWindows(f *testing.F) {
	f.Add(markdown)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Decode("a.md", []byte("\ufeff"+strings.ReplaceAll(text, "\r", "")))
		if err != nil {
			t.Skip("not text")
		}
		windows, err := Decode("a.md", []byte("\ufeff"+strings.ReplaceAll(doc.Text, "\n", "\r\n")))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := seen(windows), seen(doc); !reflect.DeepEqual(got, want) {
			t.Errorf("with CRLF:\n%q\nwith LF:\n%q", got, want)
		}
	})
}

func FuzzNoEditKeepsEveryByte(f *testing.F) {
	for _, raw := range []string{markdown, "\ufeffa\r\nb\rc\n", "\xff\xfea\x00\n\x00", "\xfe\xff\x00a\x00\n"} {
		f.Add([]byte(raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		doc, err := Decode("a.md", raw)
		if err != nil {
			t.Skip("not text")
		}
		if got, err := doc.Apply(nil); err != nil || !bytes.Equal(got, raw) {
			t.Errorf("Apply gives %q, %v", got, err)
		}
		if got, err := doc.Rewrite(doc.Plain()); strings.HasSuffix(doc.Text, "\n") && (err != nil || !bytes.Equal(got, raw)) {
			t.Errorf("Rewrite gives %q, %v", got, err)
		}
	})
}
