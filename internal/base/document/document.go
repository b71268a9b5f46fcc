// Package document reads users' text and Markdown files, and edits them in place so that only
// the bytes that must change do.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"sluice/internal/base/finding"
)

// Document is a text file, decoded. Offsets refer to Text, whose lines end in LF or CRLF.
type Document struct {
	Name string
	Text string

	original   string // as long as Text, but with any lone CR still in it
	saved      encoding.Encoding
	lineStarts []int
}

// Read reads a file. A missing one gives fs.ErrNotExist; any other fault is a finding.
func Read(source Source, name string) (*Document, error) {
	raw, err := source.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err != nil {
		return nil, finding.New("unreadable_file", fmt.Sprintf("cannot be read: %v", err),
			"make it a readable text file of at most 64 MB").At(name, 0)
	}
	return Decode(name, raw)
}

// Decode reads UTF-8, or UTF-16 with a byte-order mark.
func Decode(name string, raw []byte) (*Document, error) {
	saved := encodingOf(raw)
	text, err := saved.NewDecoder().String(string(raw))
	doc := &Document{Name: name, Text: text, original: text, saved: saved}
	if strings.Contains(text, "\r") {
		doc.Text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	if err == nil && utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 && doc.isAllOf(raw) {
		return doc, nil
	}
	at := strings.IndexFunc(doc.Text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
	return nil, finding.New("not_utf8", "this is not UTF-8 text",
		"save the file as UTF-8").At(name, doc.LineAt(max(at, 0)))
}

// isAllOf reports whether the text encodes to raw again. A decoder replaces broken bytes without an error.
func (d *Document) isAllOf(raw []byte) bool {
	if d.saved == encoding.Nop {
		return true
	}
	again, err := d.Apply(nil)
	return err == nil && bytes.Equal(again, raw)
}

// encodingOf returns the encoding that the file's byte-order mark names. It reads that mark and writes it back.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// LineAt returns the line, counted from 1, that holds an offset.
func (d *Document) LineAt(offset int) int {
	if d.lineStarts == nil {
		start := 0
		d.lineStarts = make([]int, 0, strings.Count(d.Text, "\n")+1)
		for line := range strings.Lines(d.Text) {
			d.lineStarts = append(d.lineStarts, start)
			start += len(line)
		}
	}
	line, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return max(line, 1)
}

// Span is a range of a document's Text.
type Span struct{ Start, End int }

// Slice returns a span's text, trimmed, with plain line ends.
func (d *Document) Slice(span Span) string {
	return strings.TrimSpace(strings.ReplaceAll(d.Text[span.Start:span.End], "\r\n", "\n"))
}

// Whole returns all the text, trimmed, with plain line ends.
func (d *Document) Whole() string { return d.Slice(Span{0, len(d.Text)}) }

// Edit replaces a span.
type Edit struct {
	Span
	Text string
}

// Apply returns the file's bytes with the edits made, in the encoding it was saved in. Edits
// must not overlap.
func (d *Document) Apply(edits []Edit) ([]byte, error) {
	byStart := func(a, b Edit) int { return a.Start - b.Start }
	var out bytes.Buffer
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byStart) {
		out.WriteString(d.original[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(d.original[done:])
	return d.saved.NewEncoder().Bytes(out.Bytes())
}
