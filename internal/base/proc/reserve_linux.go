package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// reserve sets room on the disk aside for a file, until that is truncated.
func reserve(file *os.File, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, 0, size)
}
