//go:build !linux

package proc

// Only Linux tells a warden which processes are its job's, so elsewhere a job has no limits but time and output.

func limitFiles() error { return nil }

func overuse() string { return "" }

func hideMemory() error { return nil }
