package config

// NativeAgents are the values of Agent.Use, which are also the programs' names, in the order in
// which init prefers them.
var NativeAgents = []string{"claude", "codex", "opencode", "gemini"}

// defaultModels holds each native agent's model for each tier. opencode serves any provider's
// models, so it has none.
var defaultModels = map[string]map[Tier]string{
	"claude": {Fast: "haiku", Standard: "sonnet", Capable: "opus"},
	"codex":  {Fast: "gpt-5-mini", Standard: "gpt-5", Capable: "gpt-5"},
	"gemini": {Fast: "gemini-2.5-flash", Standard: "gemini-2.5-pro", Capable: "gemini-2.5-pro"},
}
