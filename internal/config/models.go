package config

// NativeAgents are the values of Agent.Use, which are also the programs' names, in the order in
// which init prefers them.
var NativeAgents = []string{"claude", "codex", "opencode", "gemini"}

// defaultModels holds each native agent's model for each tier. opencode serves any provider's
// models, so it has none. Claude Code and Gemini CLI resolve these aliases to what the account has.
var defaultModels = map[string]map[Tier]string{
	"claude": {Fast: "haiku", Standard: "sonnet", Capable: "opus"},
	"codex":  {Fast: "gpt-6-luna", Standard: "gpt-6.2-sol", Capable: "gpt-6.3-astra"},
	"gemini": {Fast: "flash-lite", Standard: "flash", Capable: "pro"},
}
