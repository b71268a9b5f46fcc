package agent

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLine bounds the memory for one line of output. The rest of a longer one is passed over.
const maxLine = 4 << 20

// cursor reads a file that another process is still writing.
type cursor struct {
	path     string
	consumed int64
}

// advance hands over each line that is new. With ended, a last line without a newline counts too.
func (c *cursor) advance(ended bool, each func(line []byte)) {
	// Opening a pipe that an agent put in the file's place would never return.
	if info, err := os.Stat(c.path); err != nil || !info.Mode().IsRegular() || info.Size() <= c.consumed {
		return
	}
	file, err := os.Open(c.path)
	if err != nil {
		return
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, c.consumed, 1<<62))
	var line []byte
	var length int64
	for {
		piece, err := lines.ReadSlice('\n')
		length += int64(len(piece))
		if len(line) < maxLine {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err == nil || ended && length > 0 {
			each(line)
			c.consumed += length
		}
		if err != nil {
			return
		}
		line, length = line[:0], 0
	}
}

// findFile returns a file below dir that matches a pattern, or "".
func findFile(dir, pattern string) string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a malformed pattern
	if len(matches) == 0 {
		return ""
	}
	return filepath.Join(dir, matches[0])
}

// decode reads a line of JSON. Events of different types use one name for different things, so a
// field of an unexpected type is passed over.
func decode[Event any](line []byte) (event Event, ok bool) {
	err := json.Unmarshal(line, &event)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return event, err == nil || mistyped
}
