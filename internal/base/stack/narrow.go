package stack

import (
	"slices"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// longestCommand is well below what any system takes as one argument.
const longestCommand = 24 << 10

// Narrow returns a command that runs at least some tests and as few others as the runner allows, and gives the same
// report with the same ids. testFiles are the changed test files, for when tests is empty or a case names no file.
// ok is false if it cannot tell how. It goes by names and conventions, so try the command before relying on it.
func Narrow(files Files, command string, tests []testreport.Case, testFiles []string) (narrowed string, ok bool) {
	wanted := kit.Wanted{Files: files, Tests: slices.DeleteFunc(slices.Clone(tests), isSuite), TestFiles: testFiles}
	if len(wanted.Tests)+len(testFiles) == 0 {
		return "", false
	}
	narrowed, count := shell.RewriteCalls(command, func(call []shell.Word) []shell.Word {
		if call[0].Value == "cd" || call[0].Value == "pushd" {
			wanted.Elsewhere = true
		}
		for _, s := range all {
			if s.Narrow == nil {
				continue
			}
			if words := s.Narrow(call, wanted); words != nil {
				return words
			}
		}
		return nil
	})
	// Of two runs, nothing says which has the tests.
	if count != 1 || len(narrowed) > longestCommand {
		return "", false
	}
	return narrowed, true
}
