package python

import (
	"maps"
	"path"
	"slices"

	"sluice/internal/base/stack/kit"
)

var (
	readsMetadata = kit.Pattern(`(?m)^\s*(?:from|import)\s+(?:importlib[._]metadata|importlib\s+import\s+metadata)` +
		`|pkg_resources\.get_distribution`)
	writesVersion = kit.Pattern(`(?m)^\s*(?:write_to|version[_-]file)\s*=`)
)

// mustBeInstalled reports whether a package needs more than its sources on the path: its own metadata, a file that
// the build writes, or its programs and plugins.
func mustBeInstalled(p *kit.Project, manifest *pyproject, onPath kit.OnPath) bool {
	if writesVersion().MatchString(p.Read("pyproject.toml")) {
		return true
	}
	scripts := slices.Collect(maps.Keys(manifest.Project.Scripts))
	if slices.ContainsFunc(scripts, onPath) {
		return false // the user has installed it, and an editable install serves workspaces too
	}
	if len(scripts)+len(manifest.Project.EntryPoints) > 0 {
		return true
	}
	return slices.ContainsFunc(p.Own, func(file string) bool {
		isCode := path.Ext(file) == ".py" && !kit.Under(file, "doc", "docs")
		return isCode && readsMetadata().MatchString(p.Read(file))
	})
}
