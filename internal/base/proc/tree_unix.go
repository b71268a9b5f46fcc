//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// detached puts a process in a session of its own, away from the terminal and its signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// tree is a process and all its descendants.
type tree struct{ pid int }

func startTree(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	pid := cmd.Process.Pid
	return &tree{pid: pid}, cmd.Process.Release()
}

// wait returns the root's exit code. It reaps adopted orphans meanwhile, as init would, because
// a test that waits for a daemon to vanish would otherwise wait on a zombie.
func (t *tree) wait() int {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return -1
		case pid == t.pid && status.Signaled():
			return 128 + int(status.Signal())
		case pid == t.pid:
			return status.ExitStatus()
		}
	}
}

func (t *tree) interruptRoot() { _ = syscall.Kill(t.pid, syscall.SIGTERM) }

func (t *tree) interrupt() { _ = syscall.Kill(-t.pid, syscall.SIGTERM) }

func (t *tree) kill() { killGroup(t.pid) }

func killGroup(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }

// sweep kills what the root left behind. Killing a child hands its children to this process,
// so the loop reaches every depth.
func (t *tree) sweep() {
	t.kill()
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if pid > 0 {
			continue
		}
		killable := false
		for _, child := range children() {
			killGroup(child)
			killable = syscall.Kill(child, syscall.SIGKILL) == nil || killable
		}
		if !killable {
			return // what is left runs as another user
		}
		time.Sleep(time.Millisecond)
	}
}

// holdFor locks a file and hands it to the command, whose copy keeps the lock if this process dies.
func holdFor(cmd *exec.Cmd, lockFile string) (release func(), err error) {
	file, err := os.OpenFile(lockFile, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{file}
	release = func() {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) // also for a daemon that a hook left behind
		_ = file.Close()
	}
	return release, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}
