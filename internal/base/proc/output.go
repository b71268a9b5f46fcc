package proc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"sluice/internal/base/document"
)

// MaxOutput is how many bytes a program may print, on both streams together.
const MaxOutput = 50 << 20

// logs carries a program's output from pipes to files. The program never holds the files, so it can
// neither truncate them nor write past the cap.
type logs struct {
	// stdout and stderr are the program's ends.
	stdout, stderr *os.File
	readers        []*os.File
	copying        sync.WaitGroup
	printed        atomic.Int64
	noRoom         atomic.Bool
	// overflowed gets a token when the program has printed too much.
	overflowed chan struct{}
}

// openLogs starts to copy into a program's files.
func openLogs(program Program) (*logs, error) {
	l := &logs{overflowed: make(chan struct{}, 1)}
	var outErr, errErr error
	l.stdout, outErr = l.pipeTo(program.Stdout, program.Reserve)
	if program.Stderr != "" {
		l.stderr, errErr = l.pipeTo(program.Stderr, 0)
	}
	if err := errors.Join(outErr, errErr); err != nil {
		l.close()
		return nil, fmt.Errorf("open a log: %w", err)
	}
	l.stderr = cmp.Or(l.stderr, l.stdout)
	return l, nil
}

func (l *logs) pipeTo(path string, room int64) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if room > 0 {
		// Not every file system can do it, and then the program runs without.
		if err := reserve(file, room); document.NoRoom(err) {
			return nil, errors.Join(err, file.Close())
		}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l.readers = append(l.readers, reader)
	l.copying.Go(func() {
		defer file.Close()
		_, _ = io.Copy(cappedFile{l, file}, reader) // it ends with the pipe
		if info, err := file.Stat(); err == nil && info.Size() < room {
			_ = file.Truncate(info.Size()) // this only frees the rest of the room
		}
	})
	return writer, nil
}

// cappedFile takes whatever it is given, so that the program never blocks, and stores what fits.
type cappedFile struct {
	logs *logs
	file *os.File
}

func (c cappedFile) Write(piece []byte) (int, error) {
	size := int64(len(piece))
	excess := max(c.logs.printed.Add(size)-MaxOutput, 0)
	if _, err := c.file.Write(piece[:max(size-excess, 0)]); document.NoRoom(err) {
		c.logs.noRoom.Store(true)
	}
	if excess > 0 && excess <= size {
		fmt.Fprintf(c.file, "\n[Sluice stopped it here: it %s]\n", tooMuchOutput)
		c.logs.overflowed <- struct{}{}
	}
	return len(piece), nil
}

var tooMuchOutput = fmt.Sprintf("printed more than %d MB of output", MaxOutput>>20)

// close stores what is still in the pipes. It does not wait long for a stray process that holds one.
func (l *logs) close() {
	const patience = time.Second
	_, _ = l.stdout.Close(), l.stderr.Close() // they may be one file, or none
	release := func() {
		for _, reader := range l.readers {
			_ = reader.Close()
		}
	}
	timer := time.AfterFunc(patience, release)
	l.copying.Wait()
	timer.Stop()
	release()
}
