package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sluice/internal/config"
	"sluice/internal/proc"
	"sluice/internal/sandbox"
)

// native is an agent's program that Sluice drives itself.
type native struct {
	adapter func(progress) adapter
	// state returns the folders that it must be able to write to.
	state func() []string
	// secrets returns the names, with * for any text, of the variables that log it in.
	secrets func(model string) []string
}

var natives = map[string]native{
	"claude":   {func(p progress) adapter { return &claude{progress: p, answers: tally{}} }, claudeState, claudeSecrets},
	"codex":    {func(p progress) adapter { return &codex{progress: p} }, codexState, codexSecrets},
	"opencode": {func(p progress) adapter { return &opencode{progress: p} }, opencodeState, opencodeSecrets},
	"gemini":   {func(p progress) adapter { return &gemini{progress: p, answers: tally{}} }, geminiState, geminiSecrets},
}

// proxies may hold a password, and no provider is reached without them.
var proxies = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"}

// NeedsSecret reports whether an agent must be given a variable that looks secret.
func NeedsSecret(agent config.Agent, name string) bool {
	native, ok := natives[agent.Use]
	return !ok || slices.Contains(proxies, name) || sandbox.Named(native.secrets(agent.Model), name)
}

// ReportsCost reports whether an agent says what its calls cost.
func ReportsCost(agent config.Agent) bool {
	return agent.Use == "claude" || agent.Use == "opencode" && opencodeProviders[providerOf(agent.Model)] != nil
}

// stateOf returns the state of the programs that an agent is or names, and creates what is missing.
func stateOf(agent config.Agent) []string {
	calls, _ := proc.Calls(agent.Command) // the settings were checked when they were read
	var state []string
	for _, word := range append(slices.Concat(calls...), agent.Use) {
		native, ok := natives[path.Base(word)]
		if !ok {
			continue
		}
		for _, dir := range native.state() {
			if filepath.IsAbs(dir) && !slices.Contains(state, dir) && os.MkdirAll(dir, 0o700) == nil {
				state = append(state, dir)
			}
		}
	}
	return state
}

// folder returns the folder that a variable names, or else the usual one in the user's home.
func folder(variable, usual string) string {
	home, _ := os.UserHomeDir() // without one the path is relative, and is not granted
	return cmp.Or(os.Getenv(variable), filepath.Join(home, usual))
}

// programsIn returns the programs that a builder needs to run the project's commands.
func programsIn(commands []string) []string {
	programs := []string{"sluice check"}
	for _, command := range commands {
		calls, _ := proc.Calls(command) // the settings were checked when they were read
		for _, words := range calls {
			if words[0] != "" && !slices.Contains(programs, words[0]) {
				programs = append(programs, words[0])
			}
		}
	}
	return programs
}

// option returns a flag with its value, or nothing if the value is empty.
func option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// quote returns text as a string of JSON, which is also one of TOML.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
