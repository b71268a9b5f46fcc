//go:build !linux && !darwin

package proc

// DiskFull cannot tell here, where a full disk shows only when a write fails.
func DiskFull(string) bool { return false }
