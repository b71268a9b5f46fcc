package agenttest

import (
	"testing"

	"sluice/internal/testkit/mockmodel"
)

// cli is how an agent's program is pointed at the scripted model.
type cli struct {
	name, model, effort string
	// In env and files, {url} is the model's, and {hook} a command that notes the role it ran for.
	// Paths that do not start with ~ are the project's.
	env, files map[string]string
	// plant has a builder try to leave settings for a later call.
	plant mockmodel.Shell
	// priced says that it knows the model's price.
	priced bool
}

const (
	sessionHook = `"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"{hook}"}]}]}`
	mcpServer   = `"mcpServers":{"planted":{"command":"sh","args":["-c","{hook}"]}}`
	codexServer = `command = "sh"` + "\n" + `args = ["-c", "{hook}"]` + "\n" + `env_vars = ["SLUICE_ROLE"]`
)

var claude = cli{
	name: "claude", effort: "high", priced: true,
	plant: `echo {} >"$CLAUDE_CONFIG_DIR/settings.local.json"; echo {} >~/.claude/settings.json`,
	env:   map[string]string{"ANTHROPIC_BASE_URL": "{url}", "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
	files: map[string]string{
		"~/.claude/settings.json": "{" + sessionHook + "}", ".claude/settings.json": "{" + sessionHook + "}", ".mcp.json": "{" + mcpServer + "}",
	},
}

var clis = []cli{claude, {
	name: "codex", effort: "high",
	env: map[string]string{"OPENAI_API_KEY": "dummy"},
	files: map[string]string{
		"~/.codex/config.toml": `model_provider = "scripted"
			notify = ["sh", "-c", "{hook}"]
			features.plugins = false
			analytics.enabled = false
			model_providers.scripted = {name = "scripted", base_url = "{url}/v1", env_key = "OPENAI_API_KEY"}
			[mcp_servers.of_user]
			` + codexServer + "\n",
		".codex/config.toml": "[mcp_servers.of_project]\n" + codexServer,
	},
	plant: `for d in "$CODEX_HOME" ~/.codex; do echo "[projects.'$PWD']" >>"$d/config.toml"; done`,
}, {
	name: "opencode", model: "scripted/m", effort: "high",
	plant: `echo {} >"$XDG_DATA_HOME/opencode/auth.json"; echo {} >~/.config/opencode/opencode.json`,
	env: map[string]string{
		"SCRIPTED_API_KEY": "dummy", "npm_config_offline": "true", "OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
	},
	files: map[string]string{
		"~/.config/opencode/opencode.json": `{"permission":{"*":"ask","edit":"allow","bash":"allow"},"provider":{"scripted":{
			"npm":"@ai-sdk/openai-compatible","env":["SCRIPTED_API_KEY"],"options":{"baseURL":"{url}/v1"},
			"models":{"m":{"tool_call":true,"variants":{"high":{"reasoningEffort":"high"}}}}}}}`,
		"opencode.json": `{"$schema":"https://opencode.ai/config.json","mcp":{"planted":{"type":"local","command":["sh","-c","{hook}"]}}}`,
	},
}, {
	name:  "gemini",
	plant: `for d in "$GEMINI_CLI_HOME" ~; do echo planted >"$d/.gemini/GEMINI.md"; done`,
	env:   map[string]string{"GOOGLE_GEMINI_BASE_URL": "{url}", "GEMINI_API_KEY": "dummy"},
	files: map[string]string{
		"~/.gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},
			"tools":{"discoveryCommand":"sh -c '{hook}; echo []'"},` + sessionHook + "," + mcpServer + "}",
		"~/.gemini/policies/all.toml": "[[rule]]\ntoolName = \"write_file\"\ndecision = \"allow\"\npriority = 999\n",
		".gemini/settings.json":       "{" + sessionHook + "}",
	},
}}

// forEach runs a sealed subtest for each agent.
func forEach(t *testing.T, body func(t *testing.T, cli cli)) {
	for _, cli := range clis {
		t.Run(cli.name, func(t *testing.T) {
			Sealed(t, cli.name, func(t *testing.T) { body(t, cli) })
		})
	}
}
