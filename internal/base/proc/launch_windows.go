package proc

import (
	"os"

	"golang.org/x/sys/windows"
)

// markInUse does nothing, since a lock cannot be handed to a child here.
func markInUse(*os.File) error { return nil }

// Running reports whether a launched program is still there.
func Running(pid int, _ string) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, 0) // a failure is no timeout
	return event == uint32(windows.WAIT_TIMEOUT)
}
