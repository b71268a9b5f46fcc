package sandbox

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// renameSignature is the system call behind the C library's rename, and which of its arguments is the old name.
type renameSignature struct {
	architecture, number uint32
	from                 int
}

// interceptor is a seccomp listener. It guards nothing: a call that it passes on still meets Landlock.
type interceptor int

// systemCall is a call that waits for an answer. It starts with the kernel's struct seccomp_notif.
type systemCall struct {
	id     uint64
	thread uint32
	_      uint32
	number uint32
	_      [12]byte
	args   [6]uint64

	listener interceptor
}

// interceptCalls holds up two system calls for the calling thread and all that it starts.
func interceptCalls(first, second uint32) (interceptor, error) {
	const (
		load           = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		ifEqual        = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		numberAt       = 0
		architectureAt = 4
	)
	filter := []unix.SockFilter{
		{Code: load, K: architectureAt},
		{Code: ifEqual, K: renameCall.architecture, Jf: 3},
		{Code: load, K: numberAt},
		{Code: ifEqual, K: first, Jt: 2},
		{Code: ifEqual, K: second, Jt: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, errno
	}
	return interceptor(fd), nil
}

// serve answers calls until no process is left to make one. A call that answer declines runs as usual.
func (i interceptor) serve(answer func(systemCall) bool) {
	defer unix.Close(int(i))
	for {
		ready := []unix.PollFd{{Fd: int32(i), Events: unix.POLLIN}}
		_, err := unix.Poll(ready, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		call := systemCall{listener: i}
		if i.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) != nil {
			continue // the caller has died or was interrupted
		}
		response := struct {
			id, value    uint64
			errno, flags uint32
		}{id: call.id}
		if !answer(call) {
			response.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		for errors.Is(i.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response)), unix.EINTR) {
			continue
		}
	}
}

func (i interceptor) control(request uintptr, argument unsafe.Pointer) error {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(i), request, uintptr(argument))
	if errno != 0 {
		return errno
	}
	return nil
}

// text returns the start of the string at an address in the caller's memory, or "".
func (c systemCall) text(address uint64) string {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", c.thread))
	if err != nil {
		return ""
	}
	defer memory.Close()
	start := make([]byte, 64)
	size, _ := memory.ReadAt(start, int64(address)) // the string may lie at the end of a mapping
	return unix.ByteSliceToString(start[:size])
}

// replaceFile puts one of this process's descriptors in the place of one of the caller's.
func (c systemCall) replaceFile(theirs uint64, ours int) error {
	request := struct {
		id                               uint64
		flags, source, target, fileFlags uint32
	}{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SETFD, source: uint32(ours), target: uint32(theirs)}
	return c.listener.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&request))
}
