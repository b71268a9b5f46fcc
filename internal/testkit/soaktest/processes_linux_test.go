package soaktest

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// processes returns the ids of the living processes that this world started, at any depth.
func (w *world) processes() []int { return w.processesWith(w.mark()) }

// processesWith returns those of them that have a variable.
func (w *world) processesWith(variable string) []int {
	entries, _ := os.ReadDir("/proc")
	var found []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)); bytes.Contains(environ, []byte(w.mark()+"\x00")) && bytes.Contains(environ, []byte(variable+"\x00")) {
				found = append(found, pid)
			}
		}
	}
	return found
}

// wardens returns those of the world's processes that watch over jobs.
func (w *world) wardens() []int {
	return slices.DeleteFunc(w.processes(), func(pid int) bool { return !strings.Contains(commandLine(pid), " __warden ") })
}

func commandLine(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // it may just have ended
	return strings.ReplaceAll(string(line), "\x00", " ")
}

// killAll stops the listed processes before it kills any, so that none sees another die.
func killAll(list func() []int) {
	for pids := list(); len(pids) > 0; pids = list() {
		for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
			for _, pid := range pids {
				_ = syscall.Kill(pid, signal) // it may just have ended
			}
		}
	}
}

// assertNoSurvivor waits for the world's processes to end by themselves.
func (w *world) assertNoSurvivor() {
	w.t.Helper()
	for giveUp := time.Now().Add(time.Minute); len(w.processes()) > 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			for _, pid := range w.processes() {
				w.t.Errorf("%d runs on: %s", pid, commandLine(pid))
			}
			w.t.FailNow()
		}
	}
}
