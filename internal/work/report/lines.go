package report

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sluice/internal/base/finding"
)

var (
	errTooLong = errors.New("it is too long")
	errNotUTF8 = errors.New("it is not UTF-8")
	errNotJSON = errors.New("it is not a whole JSON object")
)

// leftOut counts a file's invalid lines, and remembers the first.
type leftOut struct {
	count, first int
	why          error
}

// note counts a line if it has a fault.
func (l *leftOut) note(number int, fault error) {
	if fault == nil {
		return
	}
	if l.count == 0 {
		l.first, l.why = number, fault
	}
	l.count++
}

func (l *leftOut) warning(file string) finding.List {
	if l.count == 0 {
		return nil
	}
	message := fmt.Sprintf("left out %s; this is the first, as %v", finding.Count(l.count, "invalid line"), l.why)
	return finding.List{finding.Warn("invalid_lines", message, "").At(file, l.first)}
}

// eachLine hands over every line that is not blank and is shorter than longest. visit says why a
// line is invalid.
func eachLine(ctx context.Context, name string, longest int, visit func([]byte) error) (leftOut, error) {
	var left leftOut
	file, err := os.Open(name)
	if err != nil {
		return left, err
	}
	defer file.Close()
	lines := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	for number := 1; ; number++ {
		line, err := readLine(ctx, lines, longest)
		if err != nil && !errors.Is(err, io.EOF) {
			return left, err
		}
		left.note(number, checkLine(line, longest, visit))
		if err != nil {
			return left, nil
		}
	}
}

// readLine reads through the next line end. Of a line that is too long it keeps little more than longest.
func readLine(ctx context.Context, lines *bufio.Reader, longest int) ([]byte, error) {
	var line []byte
	for ctx.Err() == nil {
		part, err := lines.ReadSlice('\n')
		if len(line) < longest {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	return nil, ctx.Err()
}

// checkLine visits a line that is neither blank nor unreadable, and returns why it is invalid.
func checkLine(line []byte, longest int, visit func([]byte) error) error {
	if len(line) >= longest {
		return errTooLong
	}
	line = bytes.TrimPrefix(line, []byte("\uFEFF")) // joined files have a byte-order mark each
	line = bytes.TrimSpace(line)
	switch {
	case len(line) == 0:
		return nil
	case !utf8.Valid(line):
		return errNotUTF8
	}
	return visit(line)
}
