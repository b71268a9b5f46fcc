package config

import (
	"os"
	"slices"
	"strings"
)

// native is what settings must know of a program that Sluice drives itself. Package agent, which lies above this
// one, has the rest.
type native struct {
	// name is the value of Agent.Use and the program's name, and title what people call it.
	name, title string
	// models holds its model for each tier, unless it serves any provider's.
	models map[Tier]string
	// modelWords are found in the names of its maker's models.
	modelWords []string
	// shellVariables are set in the shells that it starts.
	shellVariables []string
}

// natives are in the order in which init prefers them. Claude Code and Gemini CLI resolve these aliases to the
// models that the account has.
var natives = []native{{
	name: "claude", title: "Claude Code",
	models:         map[Tier]string{Fast: "haiku", Standard: "sonnet", Capable: "opus"},
	modelWords:     []string{"claude", "sonnet", "opus", "haiku"},
	shellVariables: []string{"CLAUDECODE"},
}, {
	name: "codex", title: "Codex",
	models:         map[Tier]string{Fast: "gpt-6-luna", Standard: "gpt-6.2-sol", Capable: "gpt-6.3-astra"},
	modelWords:     []string{"codex", "gpt", "openai"},
	shellVariables: []string{"CODEX_THREAD_ID", "CODEX_SANDBOX"},
}, {
	name: "opencode", title: "opencode",
	shellVariables: []string{"OPENCODE"},
}, {
	name: "gemini", title: "Gemini CLI",
	models:         map[Tier]string{Fast: "flash-lite", Standard: "flash", Capable: "pro"},
	modelWords:     []string{"gemini", "google"},
	shellVariables: []string{"GEMINI_CLI"},
}}

// NativeAgents are the values of Agent.Use, in the order in which init prefers them.
var NativeAgents = nativeNames()

func nativeNames() []string {
	var names []string
	for _, native := range natives {
		names = append(names, native.name)
	}
	return names
}

// defaultModels returns an agent's model for each tier, or nil.
func defaultModels(use string) map[Tier]string {
	for _, native := range natives {
		if native.name == use {
			return native.models
		}
	}
	return nil
}

// family names who made the agent's model, as far as its name or its program tells.
func (a Agent) family() string {
	model := strings.ToLower(a.Model)
	inModel := func(word string) bool { return strings.Contains(model, word) }
	for _, native := range natives {
		if native.modelWords != nil && a.Use == native.name || slices.ContainsFunc(native.modelWords, inModel) {
			return native.name
		}
	}
	return a.Use + a.Command + model
}

// CallingAgent names the coding agent whose shell this runs in, or is "".
func CallingAgent() string {
	for _, native := range natives {
		if slices.ContainsFunc(native.shellVariables, func(name string) bool { return os.Getenv(name) != "" }) {
			return native.title
		}
	}
	return ""
}
