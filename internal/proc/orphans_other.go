//go:build !linux

package proc

// adoptOrphans does nothing here: Windows has job objects, and elsewhere the process group is
// all there is.
func adoptOrphans() error { return nil }
