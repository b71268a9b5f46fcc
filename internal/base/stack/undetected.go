package stack

import "sluice/internal/base/stack/kit"

// Sluice knows the files and programs of these stacks, and cannot set them up.
var (
	elixir = kit.Stack{
		Manifests: kit.Patterns{Names: []string{"mix.exs", "mix.lock"}},
		Programs:  kit.Programs{Launchers: []string{"mix"}},
	}
	dart = kit.Stack{
		RootFiles: []string{"pubspec.yaml"},
		Programs:  kit.Programs{Launchers: []string{"flutter", "dart"}},
	}
)
