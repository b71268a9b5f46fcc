//go:build unix && !linux

package proc

func children() []int { return nil }
