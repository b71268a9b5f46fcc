package setup

import (
	_ "embed"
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
	Setup   string
}

func (d draft) render() (string, error) {
	parsed, err := template.New("").Funcs(template.FuncMap{"toml": tomlValue[string], "list": tomlValue[[]string]}).Parse(settingsTemplate)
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
