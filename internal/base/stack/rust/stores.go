package rust

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
)

func stores() []sandbox.Store {
	return []sandbox.Store{{
		Name: "cargo", User: cmp.Or(os.Getenv("CARGO_HOME"), "~/.cargo"), Variables: []string{"CARGO_HOME"},
		Only:    []string{"bin", "config", "config.toml", "credentials", "credentials.toml", "registry", "git"},
		Scratch: []string{".global-cache*", ".package-cache*"},
		Packages: []string{
			"{bin/*,config*,credentials*}", "registry/{src,cache}/*/*", "git/checkouts/*/*", "**/objects/pack/*",
		},
		Manifests: []string{"Cargo.toml"},
	}}
}
