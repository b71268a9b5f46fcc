// Package dotnet describes xUnit, NUnit and MSTest. Sluice knows their files and output, and cannot set them up.
package dotnet

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack/kit"
)

// Stack is that of .NET.
var Stack = kit.Stack{
	Failures: failures,

	Manifests: kit.Patterns{Names: []string{"*.csproj"}},
	Stores:    stores,
	Programs:  kit.Programs{Downloaders: []string{"dotnet"}, Launchers: []string{"dotnet"}},
}

func stores() []sandbox.Store {
	return []sandbox.Store{{
		Name: "nuget", User: cmp.Or(os.Getenv("NUGET_PACKAGES"), "~/.nuget/packages"),
		Variables: []string{"NUGET_PACKAGES"}, Packages: []string{"*/*"}, Manifests: []string{"*.*proj"},
	}}
}
