package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant whose own parent ends, so that
// neither setsid nor a double fork gets away.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// processes returns the ids of the processes whose file in /proc passes a test.
func processes(file string, wanted func(content []byte) bool) []int {
	entries, _ := os.ReadDir("/proc")
	var found []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if content, err := os.ReadFile("/proc/" + entry.Name() + "/" + file); err == nil && wanted(content) {
				found = append(found, pid)
			}
		}
	}
	return found
}

func children() []int {
	self := strconv.Itoa(os.Getpid())
	return processes("stat", func(stat []byte) bool { return parentIn(stat) == self })
}

// killMarked kills the processes that have an entry in their environment, with their groups.
func killMarked(entry string) {
	const mostRounds = 100
	for range mostRounds {
		marked := processes("environ", func(environ []byte) bool {
			return bytes.Contains(environ, []byte(entry+"\x00"))
		})
		if len(marked) == 0 {
			return
		}
		for _, pid := range marked {
			killGroup(pid)
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

// tethered has a helper die with Sluice, so that none works on in a folder that the next run takes.
func tethered() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
