package node

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
)

func stores() []sandbox.Store {
	manifests := []string{"package.json"}
	npm := cmp.Or(os.Getenv("npm_config_cache"), os.Getenv("NPM_CONFIG_CACHE"),
		sandbox.SettingIn("~/.npmrc", `(?m)^cache\s*=\s*"?([^"\r\n]+)`), "~/.npm")
	bun := cmp.Or(os.Getenv("BUN_INSTALL_CACHE_DIR"), cmp.Or(os.Getenv("BUN_INSTALL"), "~/.bun")+"/install/cache")
	return []sandbox.Store{{
		Name: "npm", User: npm, Variables: []string{"npm_config_cache", "NPM_CONFIG_CACHE"},
		Scratch:  []string{"_logs", "_npx", "_cacache/tmp"},
		Packages: []string{"_cacache/content-v2/*/*/*/*"}, Manifests: manifests,
	}, {
		Name: "yarn", User: cmp.Or(os.Getenv("YARN_GLOBAL_FOLDER"), "~/.yarn/berry"),
		Variables: []string{"YARN_GLOBAL_FOLDER"},
		Packages:  []string{"cache/*.zip"}, Manifests: []string{"yarn.lock", ".yarnrc.yml"},
	}, {
		Name: "bun", User: bun, Variables: []string{"BUN_INSTALL_CACHE_DIR"},
		Packages: []string{"?*@*", "@*/*@*"}, Manifests: []string{"bun.lock", "bun.lockb", "bunfig.toml"},
	}}
}
