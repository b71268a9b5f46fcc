// Package clang describes the tests of C and C++, whichever compiler builds them.
// Sluice knows their output, and cannot set them up.
package clang

import (
	"slices"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
)

// Stack is that of C and C++.
var Stack = kit.Stack{Failures: failures, Narrow: showFailures}

// showFailures leaves out no test. It has CTest print why one failed, or else an assert() would pass for a crash.
func showFailures(call []shell.Word, _ kit.Wanted) []shell.Word {
	const flag = "--output-on-failure"
	program, args := kit.CutAfter(call, "ctest")
	if program == nil || kit.HasFlag(args, flag) {
		return nil
	}
	return slices.Concat(program, shell.Words(flag), args)
}
