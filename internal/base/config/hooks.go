package config

// Hooks says which of the repository's git hooks judge changes.
type Hooks struct {
	// Skip names hooks that cannot run in a clean room.
	Skip []string `toml:"skip"`
}
