package inline

import (
	"bytes"
	"unicode/utf8"
)

type tokenKind int

const (
	other   tokenKind = iota // a word, a literal or one byte of punctuation
	comment                  // also an inner doc comment, which belongs to no item
	docComment
)

type token struct {
	kind       tokenKind
	start, end int
}

// lex cuts Rust source finely enough to match brackets. It accepts any bytes.
func lex(source []byte) []token {
	var tokens []token
	for at := 0; at < len(source); {
		if isSpace(source[at]) {
			at++
			continue
		}
		kind, length := next(source[at:])
		tokens = append(tokens, token{kind, at, at + length})
		at += length
	}
	return tokens
}

const byteOrderMark = "\xef\xbb\xbf"

func next(rest []byte) (kind tokenKind, length int) {
	switch {
	case hasPrefix(rest, byteOrderMark):
		return comment, len(byteOrderMark)
	case hasPrefix(rest, "///") && !hasPrefix(rest, "////"):
		return docComment, lineLength(rest)
	case hasPrefix(rest, "//"), hasPrefix(rest, "#!/"):
		return comment, lineLength(rest)
	case hasPrefix(rest, "/**") && !hasPrefix(rest, "/***") && !hasPrefix(rest, "/**/"):
		return docComment, blockCommentLength(rest)
	case hasPrefix(rest, "/*"):
		return comment, blockCommentLength(rest)
	case rest[0] == '"':
		return other, quotedLength(rest)
	case rest[0] == '\'':
		// 'a' and '\n' are characters; 'a with no closing quote is a lifetime.
		if _, size := utf8.DecodeRune(rest[1:]); hasPrefix(rest[1:], `\`) || hasPrefix(rest[1+size:], "'") {
			return other, quotedLength(rest)
		}
	case isWord(rest[0]):
		return other, wordLength(rest)
	}
	return other, 1
}

// wordLength measures an identifier, a number or a raw string.
func wordLength(rest []byte) int {
	n := 0
	for n < len(rest) && isWord(rest[n]) {
		n++
	}
	if word := string(rest[:n]); word != "r" && word != "br" && word != "cr" {
		return n
	}
	body := bytes.TrimLeft(rest[n:], "#")
	if !hasPrefix(body, `"`) {
		return n
	}
	closer := append([]byte{'"'}, rest[n:len(rest)-len(body)]...)
	_, after, _ := bytes.Cut(body[1:], closer)
	return len(rest) - len(after)
}

func quotedLength(rest []byte) int {
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			return i + 1
		}
	}
	return len(rest)
}

func blockCommentLength(rest []byte) int {
	depth := 0
	for i := 0; i < len(rest); i++ {
		switch {
		case hasPrefix(rest[i:], "/*"):
			depth++
			i++
		case hasPrefix(rest[i:], "*/"):
			i++
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(rest)
}

func lineLength(rest []byte) int {
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return len(line)
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func isWord(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
