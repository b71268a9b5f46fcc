package stack

import (
	"sluice/internal/base/stack/jvm"
	"sluice/internal/base/stack/kit"
)

// StartupHooks returns what keeps interpreters from loading the user's checkout.
func StartupHooks() []kit.StartupHook {
	var hooks []kit.StartupHook
	for _, s := range all {
		if s.Startup != nil {
			hooks = append(hooks, *s.Startup)
		}
	}
	return hooks
}

// SharedBuildVariables returns the variables that move a folder of builds which the user shares between checkouts.
func SharedBuildVariables() []string {
	return gather(func(s *kit.Stack) []string {
		if s.SharedBuilds == nil {
			return nil
		}
		return s.SharedBuilds()
	})
}

// JVMFiles returns the names of the files by which a project shows that it runs on a JVM. In those, * stands for any
// text.
func JVMFiles() []string { return jvm.Files }

// ToolchainFiles returns globs of the files that change when a toolchain is upgraded or switched.
func ToolchainFiles() []string { return gather(func(s *kit.Stack) []string { return s.Toolchain }) }
