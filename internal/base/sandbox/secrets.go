package sandbox

import (
	"strings"

	"sluice/internal/base/secret"
)

// Named reports whether a variable's name is in a list, in which * stands for any text.
func Named(patterns []string, name string) bool { return secret.Named(patterns, name) }

// WithoutSecrets splits an environment into what may be handed on and the names of what may not.
func WithoutSecrets(env []string, pass func(name string) bool) (kept, withheld []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if secret.LooksSecret(name, value) && !pass(name) {
			withheld = append(withheld, name)
		} else {
			kept = append(kept, entry)
		}
	}
	return kept, withheld
}
