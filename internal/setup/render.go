package setup

import (
	_ "embed"
	"maps"
	"strings"
	"text/template"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/config"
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

func (d draft) render() (string, error) {
	parsed, err := template.New("").Funcs(template.FuncMap{"toml": tomlValue[string], "list": tomlValue[[]string], "key": tomlKey}).Parse(settingsTemplate)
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
