// Package stack is the registry of test runners and the tools around them. All that Sluice knows of
// one lies in a folder below this one, as a [kit.Stack], and the rest of the code asks here.
package stack

import (
	"slices"

	"sluice/internal/base/stack/clang"
	"sluice/internal/base/stack/dotnet"
	"sluice/internal/base/stack/golang"
	"sluice/internal/base/stack/jvm"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/stack/makefile"
	"sluice/internal/base/stack/node"
	"sluice/internal/base/stack/php"
	"sluice/internal/base/stack/python"
	"sluice/internal/base/stack/ruby"
	"sluice/internal/base/stack/rust"
)

// all lists the stacks. Of two that a project shows equally, the earlier comes first.
var all = []*kit.Stack{
	&golang.Stack,
	&rust.Stack,
	&jvm.Maven,
	&jvm.Gradle,
	&python.Stack,
	&node.Stack,
	&makefile.Stack,
	&ruby.Stack,
	&php.Stack,
	&dotnet.Stack,
	&clang.Stack,
	&elixir,
	&dart,
}

// gather joins one list of every stack.
func gather(list func(*kit.Stack) []string) []string {
	var joined []string
	for _, s := range all {
		joined = append(joined, list(s)...)
	}
	return joined
}

// anyLists reports whether one list of some stack holds a word.
func anyLists(word string, list func(*kit.Stack) []string) bool {
	return slices.ContainsFunc(all, func(s *kit.Stack) bool { return slices.Contains(list(s), word) })
}
