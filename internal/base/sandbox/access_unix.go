//go:build unix

package sandbox

import "golang.org/x/sys/unix"

// UserMayWrite reports whether the user could write to a path outside the sandbox.
func UserMayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// nonBlocking keeps the opening of a pipe, which a job put in a file's place, from waiting for a writer.
const nonBlocking = unix.O_NONBLOCK
