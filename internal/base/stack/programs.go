package stack

import "sluice/internal/base/stack/kit"

// IsChecker reports whether a program judges code whatever its arguments.
func IsChecker(program string) bool {
	return anyLists(program, func(s *kit.Stack) []string { return s.Programs.Checkers })
}

// IsLauncher reports whether a program does what its arguments say.
func IsLauncher(program string) bool {
	return anyLists(program, func(s *kit.Stack) []string { return s.Programs.Launchers })
}

// NeedsArguments reports whether a program's bare name is never meant as a command.
func NeedsArguments(program string) bool {
	return anyLists(program, func(s *kit.Stack) []string { return s.Programs.NeedArguments })
}

// TakesPath reports whether a program needs the path of the file to run, where others take a bare name as a filter.
func TakesPath(program string) bool {
	return anyLists(program, func(s *kit.Stack) []string { return s.Programs.TakePath })
}
