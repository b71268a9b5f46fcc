//go:build !linux && !darwin

package sandbox

import (
	"errors"
	"runtime"
)

// Available returns this machine's mechanism, and if there is none, why.
func Available() (Mechanism, string) { return None, "Sluice has none for " + runtime.GOOS }

// Start refuses, since nothing here could enforce the policy.
func (Policy) Start([]string, func(argv []string) error) error { return errors.ErrUnsupported }
