package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A JVM takes agents, such as Mockito's, through a socket in /tmp, whatever its temp folder is. It binds that under
// a draft name and then renames it. Landlock cannot allow this without letting a job remove any file below /tmp.
// So the warden answers those two calls itself: it binds the socket in the job's own folder, and links to it.
const (
	attachPrefix = "/tmp/.java_pid"
	draftSuffix  = ".tmp"
)

// attachBroker stands in for /tmp for the JVMs of one program.
type attachBroker struct {
	dir   string
	links []string
}

// brokerAttach serves the processes that the calling thread goes on to start. Where the kernel or an outer
// sandbox does not allow that, their calls are refused like any other write to /tmp.
func brokerAttach(dir string) {
	if renameCall.number == 0 {
		return
	}
	calls, err := interceptCalls(unix.SYS_BIND, renameCall.number)
	if err != nil {
		return
	}
	broker := attachBroker{dir: dir}
	go func() {
		calls.serve(broker.answer)
		for _, link := range broker.links {
			_ = os.Remove(link) // one that stays leads nowhere
		}
	}()
}

// answer reports whether it has done the call's work.
func (b *attachBroker) answer(call systemCall) bool {
	if call.number == unix.SYS_BIND {
		const familySize = 2 // it precedes the path in an address
		socket, ok := attachSocket(call, call.args[1]+familySize)
		return ok && b.bind(call, socket) == nil
	}
	socket, ok := attachSocket(call, call.args[renameCall.from])
	return ok && b.publish(socket) == nil
}

// attachSocket returns the caller's own attach socket, if the text at an address is the draft name of that.
func attachSocket(call systemCall, address uint64) (socket string, ok bool) {
	socket, isDraft := strings.CutSuffix(call.text(address), draftSuffix)
	id, isAttach := strings.CutPrefix(socket, attachPrefix)
	process, err := strconv.ParseUint(id, 10, 32)
	return socket, isDraft && isAttach && err == nil && exists(fmt.Sprintf("/proc/%d/task/%d", process, call.thread))
}

func (b *attachBroker) bind(call systemCall, socket string) error {
	dir, err := os.Open(b.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	// The folder's own path may be too long for an address.
	address := unix.SockaddrUnix{Name: fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(socket))}
	if err := unix.Bind(fd, &address); err != nil {
		return err
	}
	draft := socket + draftSuffix
	_ = os.Remove(draft) // a dead process with the same id may have left it
	if err := os.Symlink(b.standIn(socket), draft); err != nil {
		return err
	}
	b.links = append(b.links, draft, socket)
	return call.replaceFile(call.args[0], fd)
}

func (b *attachBroker) publish(socket string) error {
	target, err := os.Readlink(socket + draftSuffix)
	if err != nil || target != b.standIn(socket) {
		return errors.ErrUnsupported
	}
	return os.Rename(socket+draftSuffix, socket)
}

func (b *attachBroker) standIn(socket string) string {
	return filepath.Join(b.dir, filepath.Base(socket))
}
