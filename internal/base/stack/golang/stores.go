package golang

import (
	"cmp"
	"path/filepath"

	"sluice/internal/base/sandbox"
)

func stores() []sandbox.Store {
	gopath := append(filepath.SplitList(sandbox.GoSetting("GOPATH")), "~/go")[0]
	return []sandbox.Store{{
		Name: "go-modules", User: cmp.Or(sandbox.GoSetting("GOMODCACHE"), gopath+"/pkg/mod"),
		Variables: []string{"GOMODCACHE"},
		Scratch:   []string{"cache/**/*.lock"},
		Packages:  []string{"**/?*@*", "cache/download/**/*.{zip,ziphash,mod,info}", "cache/vcs/*/objects/pack/*"},
		Manifests: []string{"go.mod", "go.work"},
		Unpacked:  []string{"**/?*@*"}, Verify: "mod verify",
	}, {
		// Go keeps the state of the checksum database here, wherever the modules are.
		Name: "go-path", User: gopath, Variables: []string{"GOPATH"},
		Only: []string{"bin", "src"}, Packages: []string{"{bin,src}/*"},
	}}
}
