package rust

import (
	"cmp"
	"os"
	"path/filepath"

	"sluice/internal/base/sandbox"
)

// sharedBuilds finds a target folder that serves several checkouts. Cargo goes by the times of files, so it would
// take one checkout's build for another's.
func sharedBuilds() []string {
	home := cmp.Or(os.Getenv("CARGO_HOME"), "~/.cargo")
	isShared := func(variable, key string) bool {
		value := os.Getenv(variable)
		if value != "" {
			return !filepath.IsLocal(value)
		}
		pattern := `(?m)^\s*(?:build\.)?` + key + `\s*=\s*(\S+)`
		return sandbox.SettingIn(home+"/config.toml", pattern)+sandbox.SettingIn(home+"/config", pattern) != ""
	}
	var variables []string
	if isShared("CARGO_TARGET_DIR", "target-dir") || isShared("CARGO_BUILD_TARGET_DIR", "target-dir") {
		variables = append(variables, "CARGO_TARGET_DIR")
	}
	if isShared("CARGO_BUILD_BUILD_DIR", "build-dir") {
		variables = append(variables, "CARGO_BUILD_BUILD_DIR")
	}
	return variables
}
