package plan

import "sluice/internal/base/stack"

// These programs belong to none of the stacks that Sluice knows.
const (
	otherCheckers  = "shellcheck bats ctest actionlint markdownlint"
	otherLaunchers = "sh bash just task sbt swift xcodebuild zig cmake bazel openspec terraform"
)

// isChecker reports whether a program judges code whatever its arguments.
func isChecker(program string) bool { return stack.IsChecker(program) || among(program, otherCheckers) }

// isLauncher reports whether a program does what its arguments say.
func isLauncher(program string) bool {
	return stack.IsLauncher(program) || among(program, otherLaunchers)
}

// needsArguments reports whether a program's bare name is never meant as a command.
func needsArguments(program string) bool {
	return stack.NeedsArguments(program) || among(program, "sh bash test grep")
}

// takesPath reports whether a program needs the path of the file to run.
func takesPath(program string) bool { return stack.TakesPath(program) || among(program, "sh bash") }
