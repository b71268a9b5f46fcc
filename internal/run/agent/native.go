package agent

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/shell"
)

// native is an agent's program that Sluice drives itself.
type native struct {
	adapter func(progress) adapter
	// secrets returns the names, with * for any text, of the variables that log it in.
	secrets func(model string) []string
	// folders are those that it writes to, and settings the places of its own that it only reads.
	folders  []folder
	settings []string
	// adjust, if not nil, adds what else it needs in the sandbox, such as the login of its model's cloud.
	adjust func(model string, access *Access)
	// skills is where it looks for a project's skills, unless it reads another agent's.
	skills string
	// instructions holds, by name, the files of a project that make it read AGENTS.md.
	instructions map[string]string
	// confinesItself says that it has a sandbox of its own, in which builds need their stores.
	confinesItself bool
	// pricesModel, if not nil, reports whether it says what a model's calls cost.
	pricesModel func(model string) bool
}

var natives = map[string]native{
	"claude": claudeCode, "codex": codexCLI, "opencode": opencodeCLI, "gemini": geminiCLI,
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
	prices := natives[agent.Use].pricesModel
	return prices != nil && prices(agent.Model)
}

// ConfinesItself reports whether an agent keeps builds from the user's stores where Sluice's sandbox does not.
func ConfinesItself(agent config.Agent) bool { return natives[agent.Use].confinesItself }

// SkillFolders returns the folders in which the agents look for a project's skills.
func SkillFolders() []string {
	var folders []string
	for _, name := range config.NativeAgents {
		if natives[name].skills != "" {
			folders = append(folders, natives[name].skills)
		}
	}
	return folders
}

// InstructionFiles returns, by name, the files of a project that make all agents read AGENTS.md.
func InstructionFiles() map[string]string {
	files := map[string]string{}
	for _, native := range natives {
		maps.Copy(files, native.instructions)
	}
	return files
}

// nativesOf returns the programs that an agent is or names.
func nativesOf(agent config.Agent) []native {
	calls, _ := shell.Calls(agent.Command) // the settings were checked when they were read
	words := append(slices.Concat(calls...), agent.Use)
	var found []native
	for name, native := range natives {
		if slices.ContainsFunc(words, func(word string) bool { return path.Base(word) == name }) {
			found = append(found, native)
		}
	}
	return found
}

// programsIn returns the programs that a builder needs to run the project's commands.
func programsIn(commands []string) []string {
	programs := []string{"sluice check"}
	for _, command := range commands {
		calls, _ := shell.Calls(command) // the settings were checked when they were read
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
