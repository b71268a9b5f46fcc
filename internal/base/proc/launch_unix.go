//go:build unix

package proc

import (
	"os"
	"syscall"
)

// markInUse takes a lock that lasts until the last copy of the descriptor closes.
func markInUse(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }

// Running reports whether a launched program is still there. It goes by the lock, since ids are reused.
func Running(_ int, stdoutFile string) bool {
	file, err := os.Open(stdoutFile)
	if err != nil {
		return false
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
