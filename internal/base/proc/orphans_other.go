//go:build !linux

package proc

import "syscall"

// adoptOrphans does nothing here: Windows has job objects, and elsewhere the process group is
// all there is.
func adoptOrphans() error { return nil }

func killMarked(string) {}

func tethered() *syscall.SysProcAttr { return nil }
