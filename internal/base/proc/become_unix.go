//go:build unix

package proc

import (
	"os"
	"syscall"
)

// Become has another program take this process's place. It returns only an error.
func Become(argv []string) error { return syscall.Exec(argv[0], argv, os.Environ()) }
