package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

// xmlHandler receives a document's parts in order. Long text arrives cut to fieldLimit.
type xmlHandler interface {
	open(name string, attributes map[string]string) error
	close(name string)
	text(text string)
	comment(text string)
}

// xmlScanner checks a document's structure and nothing else. encoding/xml will not do: it holds a
// whole run of text in memory, and it rejects the control characters that runners write.
type xmlScanner struct {
	in      *bufio.Reader
	handler xmlHandler
	open    []string
	buf     []byte
	// begun and rooted tell an empty file from one that ends after its declaration.
	begun, rooted bool
}

func scanXML(r io.Reader, handler xmlHandler) error {
	s := xmlScanner{in: bufio.NewReaderSize(r, 64<<10), handler: handler}
	for {
		var err error
		s.buf, err = readThrough(s.in, '<', s.buf[:0])
		if len(bytes.TrimSpace(s.buf)) > 0 {
			if len(s.open) == 0 {
				return errors.New("text outside any XML element")
			}
			handler.text(html.UnescapeString(string(s.buf)))
		}
		if errors.Is(err, io.EOF) && len(s.open) == 0 && s.begun == s.rooted {
			return nil
		}
		if err == nil {
			s.begun = true
			err = s.markup()
		}
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		if err != nil {
			return err
		}
	}
}

// markup reads what follows a "<".
func (s *xmlScanner) markup() error {
	switch {
	case s.accept("![CDATA["):
		text, err := s.until("]]>")
		s.handler.text(text)
		return err
	case s.accept("!--"):
		text, err := s.until("-->")
		s.handler.comment(text)
		return err
	case s.accept("?"), s.accept("!"):
		_, err := s.until(">")
		return err
	case s.accept("/"):
		name, err := s.until(">")
		if err != nil {
			return err
		}
		return s.end(strings.TrimSpace(name))
	}
	return s.start()
}

func (s *xmlScanner) start() error {
	name, err := s.name()
	if err != nil {
		return err
	}
	attributes := map[string]string{}
	for {
		s.skipSpace()
		if empty := s.accept("/>"); empty || s.accept(">") {
			s.open, s.rooted = append(s.open, name), true
			if len(s.open) > deepestXML {
				return fmt.Errorf("elements nest more than %d deep", deepestXML)
			}
			if err := s.handler.open(name, attributes); err != nil || !empty {
				return err
			}
			return s.end(name)
		}
		key, err := s.name()
		if err != nil {
			return err
		}
		if attributes[key], err = s.value(); err != nil {
			return fmt.Errorf("attribute %q of <%s>: %w", key, name, err)
		}
	}
}

func (s *xmlScanner) end(name string) error {
	if len(s.open) == 0 || s.open[len(s.open)-1] != name {
		return fmt.Errorf("unexpected end tag %.40q", name)
	}
	s.open = s.open[:len(s.open)-1]
	s.handler.close(name)
	return nil
}

func (s *xmlScanner) name() (string, error) {
	next, err := s.in.Peek(256)
	end := bytes.IndexAny(next, " \t\r\n=/<>\"'")
	if end < 0 && err != nil {
		return "", err
	}
	if end <= 0 {
		return "", errors.New("malformed tag")
	}
	name := string(next[:end])
	_, err = s.in.Discard(end)
	return name, err
}

func (s *xmlScanner) value() (string, error) {
	s.skipSpace()
	assigned := s.accept("=")
	s.skipSpace()
	quote, err := s.in.ReadByte()
	if err != nil {
		return "", err
	}
	if !assigned || quote != '"' && quote != '\'' {
		return "", errors.New("no quoted value")
	}
	s.buf, err = readThrough(s.in, quote, s.buf[:0])
	return html.UnescapeString(string(s.buf)), err
}

// until consumes the input through terminator and returns what came before it.
func (s *xmlScanner) until(terminator string) (string, error) {
	s.buf = s.buf[:0]
	for {
		var err error
		s.buf, err = readThrough(s.in, terminator[0], s.buf)
		if err != nil {
			return "", err
		}
		if s.accept(terminator[1:]) {
			return string(s.buf), nil
		}
		if len(s.buf) < fieldLimit {
			s.buf = append(s.buf, terminator[0])
		}
	}
}

func (s *xmlScanner) accept(prefix string) bool {
	if next, _ := s.in.Peek(len(prefix)); string(next) != prefix {
		return false
	}
	_, _ = s.in.Discard(len(prefix)) // cannot fail after Peek
	return true
}

func (s *xmlScanner) skipSpace() {
	for more := true; more; {
		more = s.accept(" ") || s.accept("\n") || s.accept("\t") || s.accept("\r")
	}
}
