//go:build !linux

package agenttest

import (
	"errors"
	"syscall"
)

var errNoNamespace = errors.New("real agents run only in a network namespace, which needs Linux: unset " +
	AgentsVariable)

func newNamespace() (*syscall.SysProcAttr, error) { return nil, errNoNamespace }

func raiseLoopback() error { return errNoNamespace }
