package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
)

// devices are those that any program on Linux may use.
var devices = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom",
	"/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm",
}

// CloseDevices keeps root from the disks, the memory and the consoles, from which it could read any file.
func (p *Policy) CloseDevices() {
	switch {
	case os.Geteuid() != 0:
	case runtime.GOOS == "linux":
		p.Unreadable = append(p.Unreadable, "/dev")
		p.Open(devices...)
	default:
		disks, _ := filepath.Glob("/dev/*disk*") // the pattern is valid
		p.Unreadable = append(p.Unreadable, disks...)
	}
}
