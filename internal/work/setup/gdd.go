package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

type gddZones struct {
	Default string        `toml:"default"`
	Zones   []config.Zone `toml:"zone"`
}

type gddCommands struct {
	Install string            `toml:"install"`
	Loop    map[string]string `toml:"g2"`
	Merge   map[string]string `toml:"g3"`
	Learn   map[string]string `toml:"learn"`
	Release gddRelease        `toml:"release"`
}

type gddRelease struct {
	config.Release
	TestsPre  string `toml:"tests_pre"`
	Simulated bool   `toml:"simulated"`
}

type gddRole struct {
	Integration string `toml:"integration"`
	Model       string `toml:"model"`
	Effort      string `toml:"effort"`
}

type gddModels struct {
	Orchestrator gddRole                              `toml:"orchestrator"`
	Builder      struct{ Green, Yellow, Red gddRole } `toml:"builder"`
	Tester       gddRole                              `toml:"builder_test"`
	Reviewer     gddRole                              `toml:"reviewer"`
	Prices       map[string]config.Price              `toml:"prices"`
	Env          struct{ Pass []string }              `toml:"env"`
}

// gddImport gathers what of a gdd project is left out.
type gddImport struct {
	files document.Source
	left  finding.List
}

func (g *gddImport) leaveOut(file, what, fix string) {
	g.left = append(g.left, finding.Warn("left_out", "left out: "+what, fix).At("gdd/"+file, 0))
}

func readGDD[T any](g *gddImport, file string) (T, error) {
	var content T
	doc, err := document.Read(g.files, "gdd/"+file)
	if errors.Is(err, fs.ErrNotExist) {
		return content, nil
	}
	if err == nil {
		err = toml.Unmarshal([]byte(doc.Text), &content)
	}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		const fix = "correct it, so that it can be carried over"
		return content, finding.Usage("settings_syntax", finding.Line(err.Error(), 300), fix).At("gdd/"+file, line)
	}
	return content, err
}

// carryOverGDD adds a gdd project's zones, commands and models to the settings, and says what it left out.
func carryOverGDD(files document.Source, settings *config.Settings) (finding.List, error) {
	if !files.Exists("gdd/project.toml") {
		return nil, nil
	}
	g := &gddImport{files: files}
	zones, zonesErr := readGDD[gddZones](g, "zones.toml")
	commands, commandsErr := readGDD[gddCommands](g, "commands.toml")
	models, modelsErr := readGDD[gddModels](g, "models.toml")
	if err := cmp.Or(zonesErr, commandsErr, modelsErr); err != nil {
		return nil, err
	}
	settings.Zones = zones.Zones
	if zones.Default != "" && zones.Default != "yellow" {
		g.leaveOut("zones.toml", "the default color "+zones.Default, `add a zone with paths = ["**"] if you want it`)
	}
	g.commands(commands, settings)
	g.models(models, settings)
	fixes := map[string]string{
		"rules.toml": "see [limits] and [protect]; Sluice has no lanes",
		"debt.toml":  "run `sluice adopt`",
	}
	for file, fix := range fixes {
		if files.Exists("gdd/" + file) {
			g.leaveOut(file, "all of this file", fix)
		}
	}
	slices.SortStableFunc(g.left, func(a, b finding.Finding) int { return cmp.Compare(a.File, b.File) })
	return g.left, nil
}

func (g *gddImport) commands(commands gddCommands, settings *config.Settings) {
	settings.Workspace.Setup = cmp.Or(commands.Install, settings.Workspace.Setup)
	settings.Checks = map[string]string{}
	for i, table := range []map[string]string{commands.Loop, commands.Merge} {
		into := []map[string]string{settings.Checks, settings.MergeChecks}[i]
		for _, name := range slices.Sorted(maps.Keys(table)) {
			switch command := table[name]; {
			case needsGDD(command) || command == "":
				const advice = "write it with {feature_file} or {files}, under [checks]"
				g.leaveOut("commands.toml", "the command "+name+", which needs gdd", advice)
			case name == "unit" && settings.Test.Run == "":
				settings.Test.Run = command
			case name == "unit":
				g.leaveOut("commands.toml", "the command unit, since the detected one reports test by test", "")
			case strings.HasPrefix(name, "mutation"):
				settings.Test.Mutation = command
			default:
				into[name] = command
			}
		}
	}
	settings.Learn = maps.Clone(commands.Learn)
	maps.DeleteFunc(settings.Learn, func(_, command string) bool { return needsGDD(command) })
	if len(settings.Learn) < len(commands.Learn) {
		g.leaveOut("commands.toml", "the learn tools that need gdd", "")
	}
	// Some of the steps without the others would be another release.
	steps := commands.Release.Release
	steps.TestPre = commands.Release.TestsPre
	stepNeedsGDD := func(step config.Check) bool { return needsGDD(step.Command) }
	if commands.Release.Simulated || slices.ContainsFunc(steps.All(), stepNeedsGDD) {
		const advice = "write them under [release], with {version}"
		g.leaveOut("commands.toml", "the release steps, which are simulated or need gdd", advice)
	} else {
		settings.Release = steps
	}
}

func needsGDD(command string) bool {
	return strings.Contains(command, "GDD_") || strings.HasPrefix(command, "gdd ") ||
		strings.Contains(command, "bin/gdd")
}

func (g *gddImport) models(models gddModels, settings *config.Settings) {
	agent := func(role gddRole) config.Agent {
		if role.Integration != "" && !slices.Contains(config.NativeAgents, role.Integration) {
			g.leaveOut("models.toml", "the agent "+role.Integration, "name it as a command under [agent]")
			return config.Agent{}
		}
		return config.Agent{Use: role.Integration, Model: role.Model, Effort: role.Effort}
	}
	a := &settings.Agent
	a.Builder.Green = agent(models.Builder.Green)
	a.Builder.Yellow = agent(models.Builder.Yellow)
	a.Builder.Red = agent(models.Builder.Red)
	a.Planner.Agent = agent(models.Orchestrator)
	a.Tester.Agent = agent(models.Tester)
	a.Reviewer.Agent = agent(models.Reviewer)
	if a.Builder.Yellow.Use != "" {
		a.Agent = config.Agent{Use: a.Builder.Yellow.Use}
		if a.Use == "opencode" {
			a.Model = a.Builder.Yellow.Model
		}
	}
	settings.Prices = models.Prices
	settings.Sandbox.PassEnv = models.Env.Pass
}
