package stack

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack/kit"
)

// Sluice knows the files and programs of these stacks, and cannot set them up.
var (
	ruby = kit.Stack{
		TestScripts: []string{".rb"},
		Manifests:   kit.Patterns{Names: []string{"Gemfile", "Gemfile.lock", "*.gemspec"}},
		Settings:    kit.Patterns{Names: []string{".rspec"}},
		Programs: kit.Programs{
			Checkers:  []string{"rspec", "rubocop", "cucumber"},
			Launchers: []string{"rake", "bundle", "ruby"},
		},
	}
	php = kit.Stack{
		Manifests: kit.Patterns{Names: []string{"composer.json", "composer.lock"}},
		Settings:  kit.Patterns{Names: []string{"phpunit.xml*"}},
		Programs: kit.Programs{
			Checkers:  []string{"phpunit", "phpstan", "pest"},
			Launchers: []string{"php", "composer"},
		},
	}
	dotnet = kit.Stack{
		Manifests: kit.Patterns{Names: []string{"*.csproj"}},
		Stores:    dotnetStores,
		Programs:  kit.Programs{Downloaders: []string{"dotnet"}, Launchers: []string{"dotnet"}},
	}
	elixir = kit.Stack{
		Manifests: kit.Patterns{Names: []string{"mix.exs", "mix.lock"}},
		Programs:  kit.Programs{Launchers: []string{"mix"}},
	}
	dart = kit.Stack{
		RootFiles: []string{"pubspec.yaml"},
		Programs:  kit.Programs{Launchers: []string{"flutter", "dart"}},
	}
)

func dotnetStores() []sandbox.Store {
	return []sandbox.Store{{
		Name: "nuget", User: cmp.Or(os.Getenv("NUGET_PACKAGES"), "~/.nuget/packages"),
		Variables: []string{"NUGET_PACKAGES"}, Packages: []string{"*/*"}, Manifests: []string{"*.*proj"},
	}}
}
