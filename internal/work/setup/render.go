package setup

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
)

//go:embed settings.toml.tmpl
var settingsTemplate string

// draft is what init has decided to write.
type draft struct {
	Version int
	Agent   config.Agent
	Suites  []config.Suite
	// Rest holds the tables that only some projects get.
	Rest *config.Settings
}

// newDraft adds the flags to settings, and the first agent on PATH if they name none.
func newDraft(settings *config.Settings, overrides config.Overrides) draft {
	out := *settings
	onPath := func(name string) bool { return proc.Find(name) != "" }
	i := slices.IndexFunc(config.NativeAgents, onPath)
	if i >= 0 && out.Agent.Use == "" && out.Agent.Command == "" {
		out.Agent.Use = config.NativeAgents[i]
	}
	settings = out.With(overrides)
	return draft{config.Version, settings.Agent.Agent, settings.AllSuites(), settings}
}

// agentFault says why the draft's agent could not be called, or is nil.
func (d draft) agentFault() error {
	switch {
	case d.Agent.Use == "" && d.Agent.Command == "":
		message := "no coding agent is on PATH (looked for " + strings.Join(config.NativeAgents, ", ") + ")"
		return finding.Usage("no_agent", message,
			`install one, or name any command: sluice init --agent "my-agent {prompt_file}"`)
	case d.Agent.Use != "" && d.Rest.AgentFor("builder", "yellow").Model == "":
		message := d.Agent.Use + " has no default model, and every call names its model"
		return finding.Usage("no_model", message, "sluice init --model provider/name")
	}
	return nil
}

// NewSettings returns the text of a new project's sluice.toml. An agent that could not be called is
// left out with a warning, for a later Init to add.
func NewSettings(
	settings *config.Settings, overrides config.Overrides,
) (text string, warnings finding.List, err error) {
	d := newDraft(settings, overrides)
	for _, fault := range finding.From(d.agentFault()) {
		d.Agent = config.Agent{}
		warnings = append(warnings, finding.Warn(fault.Code, fault.Message, fault.Fix))
	}
	text, err = d.render()
	if err == nil {
		_, err = parse(text)
	}
	return text, warnings, err
}

func (d draft) render() (string, error) {
	funcs := template.FuncMap{"toml": tomlValue[string], "list": tomlValue[[]string], "key": tomlKey}
	parsed, err := template.New("").Funcs(funcs).Parse(settingsTemplate)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, d)
	return out.String(), err
}

func tomlValue[T string | []string](value T) (string, error) {
	line, err := toml.Marshal(map[string]T{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = ")), err
}

func tomlKey(name string) (string, error) {
	line, err := toml.Marshal(map[string]bool{name: true})
	return strings.TrimSuffix(string(line), " = true\n"), err
}

// Roles returns the tables below [agent] that say anything, by their key.
func (d draft) Roles() map[string]config.Agent {
	tables := d.Rest.AgentTables()
	maps.DeleteFunc(tables, func(key string, a config.Agent) bool { return key == "agent" || a == config.Agent{} })
	return tables
}
