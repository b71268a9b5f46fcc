package risk

import (
	"sluice/internal/base/config"
)

var protected = []string{
	"spec.md", "AI_RULES.md", "docs/specs/traceability.md", "**/*.feature",
	"**/sluice.toml", "**/.sluice", config.HarnessFile, ".harness",
	"**/.csdd", ".specops", ".specops.lock", "specops.config.yaml",
}

// Protected reports whether a path says what is to be built or how it is judged, so that no
// agent may change it.
func Protected(settings *config.Settings, file string) bool {
	return matchAnyCase(protected, file) ||
		matchAnyCase(settings.Protect.Paths, file) || matchAnyCase(settings.Protect.Hidden, file) ||
		settings.PromptPrefixFile != "" && matchAnyCase([]string{settings.PromptPrefixFile}, file)
}
