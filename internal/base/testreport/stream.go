package testreport

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

const (
	detailLimit = 2048
	excerptHead = 1300
	excerptTail = 700
	// explainedLimit bounds the text in which the cause of one failure is looked for, and explainedInAll that of all.
	explainedLimit = 32 << 10
	explainedInAll = 256 << 10
	// fieldLimit bounds a line or an attribute. No name is this long; only output is.
	fieldLimit = 256 << 10
)

// Excerpt keeps both ends of a text of any length: a panic explains itself first, a log last.
type Excerpt struct {
	head, tail string
	cut        bool
}

// Add appends to the text.
func (e *Excerpt) Add(text string) {
	room := min(excerptHead-len(e.head), len(text))
	e.head += strings.Clone(text[:room])
	text = text[room:]
	if text == "" {
		return
	}
	e.tail += text
	if extra := len(e.tail) - excerptTail; extra > 0 {
		e.tail, e.cut = strings.Clone(e.tail[extra:]), true
	}
}

// IsEmpty reports whether nothing was added.
func (e *Excerpt) IsEmpty() bool { return e.head == "" }

func (e *Excerpt) String() string {
	if e.cut {
		return strings.ToValidUTF8(e.head+"\n…\n"+e.tail, "")
	}
	return e.head + e.tail
}

// readThrough consumes r through the next delimiter and appends to buf as much of what came before
// it as fits in fieldLimit. The error is io.EOF if the input ends first.
func readThrough(r *bufio.Reader, delimiter byte, buf []byte) ([]byte, error) {
	for {
		chunk, err := r.ReadSlice(delimiter)
		if err == nil {
			chunk = chunk[:len(chunk)-1]
		}
		buf = append(buf, chunk[:min(len(chunk), fieldLimit-len(buf))]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return buf, err
		}
	}
}

// EachLine calls visit with the start of every line, which is valid only during the call.
func EachLine(r io.Reader, visit func(line []byte)) error {
	in := bufio.NewReaderSize(r, 64<<10)
	var line []byte
	for {
		var err error
		line, err = readThrough(in, '\n', line[:0])
		if err == nil || len(line) > 0 {
			visit(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
