package testreport

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*\bencoding\s*=\s*["']([^"']+)`)
})

// asUTF8 decodes r as its byte order mark says, or else its XML declaration.
func asUTF8(r io.Reader) io.Reader {
	in := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	start, err := in.Peek(256)
	if err != nil {
		// Peek has consumed the error, which belongs after these bytes.
		in = bufio.NewReader(io.MultiReader(bytes.NewReader(start), failingReader{err}))
	}
	match := declaredEncoding().FindSubmatch(start)
	if match == nil {
		return in
	}
	name := charsetKey(string(match[1]))
	// A declaration that can be read at this point is not in UTF-16, whatever it says.
	if strings.HasPrefix(name, "utf") || strings.HasSuffix(name, "ascii") {
		return in
	}
	for _, encoding := range charmap.All {
		if table, ok := encoding.(*charmap.Charmap); ok && charsetKey(table.String()) == name {
			return table.NewDecoder().Reader(in)
		}
	}
	// Tables for the multi-byte encodings are large. Latin-1 garbles their names but keeps them stable.
	return charmap.ISO8859_1.NewDecoder().Reader(in)
}

func charsetKey(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "", "cp", "windows").Replace(strings.ToLower(name))
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }
