// Package config reads and checks sluice.toml, and the files in which csda keeps settings.
package config

import (
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/testreport"
)

// FileName is the settings file in a project's root.
const FileName = "sluice.toml"

// Version is the settings format that this build reads.
const Version = 1

// Settings is the content of sluice.toml.
type Settings struct {
	Version          int    `toml:"version"`
	PromptPrefix     string `toml:"prompt_prefix"`
	PromptPrefixFile string `toml:"prompt_prefix_file"`
	// MirrorPrompts copies each builder's prompt to .specops/harness-prompts.
	MirrorPrompts bool `toml:"mirror_prompts"`
	// Notify is a command for when something needs a person.
	Notify      string             `toml:"notify"`
	Agent       Agents             `toml:"agent"`
	Tiers       Tiers              `toml:"tiers"`
	Prices      map[string]Price   `toml:"prices"`
	Test        Suite              `toml:"test"`
	Suites      map[string]Suite   `toml:"suites"`
	Checks      map[string]string  `toml:"checks"`
	MergeChecks map[string]string  `toml:"merge_checks"`
	Workspace   Workspace          `toml:"workspace"`
	Services    map[string]Service `toml:"services"`
	Protect     Protect            `toml:"protect"`
	Sandbox     Sandbox            `toml:"sandbox"`
	Hooks       Hooks              `toml:"hooks"`
	Review      Review             `toml:"review"`
	Fleet       Fleet              `toml:"fleet"`
	Release     Release            `toml:"release"`
	// Learn names the project's own tools for finding what keeps going wrong, such as duplicated or dead code.
	Learn   map[string]string `toml:"learn"`
	Limits  Limits            `toml:"limits"`
	Publish Publish           `toml:"publish"`
	Zones   []Zone            `toml:"zone"`

	file    string
	lines   map[string]int
	spelled map[string]spelling
}

// Suite is one test command.
type Suite struct {
	Name        string            `toml:"-"` // empty for [test]
	Run         string            `toml:"run"`
	Report      testreport.Format `toml:"report"`
	ReportFiles []string          `toml:"report_files"`
	Paths       []string          `toml:"paths"`
	Focus       string            `toml:"focus"`
	// Mutation is a mutation-testing command, which a red change must pass.
	Mutation string `toml:"mutation"`
	Alone    bool   `toml:"alone"`
}

// Key returns the suite's table in the settings.
func (s Suite) Key() string {
	if s.Name == "" {
		return "test"
	}
	return "suites." + s.Name
}

// Workspace says what a fresh checkout needs before anything can run in it.
type Workspace struct {
	Setup string   `toml:"setup" json:"setup,omitempty"`
	Copy  []string `toml:"copy" json:"copy,omitempty"`
	Keep  []string `toml:"keep" json:"keep,omitempty"`
}

// Protect names further files that no agent may change.
type Protect struct {
	Paths  []string `toml:"paths"`
	Hidden []string `toml:"hidden"`
}

// Sandbox says what agents, tests and checks may reach.
type Sandbox struct {
	Enabled  *bool    `toml:"enabled" json:"enabled,omitempty"`
	Writable []string `toml:"writable" json:"writable,omitempty"`
	// Readable opens files and folders that jobs otherwise cannot read, such as a store of credentials.
	Readable []string `toml:"readable" json:"readable,omitempty"`
	// PassEnv names variables to hand on although they look secret; a name may hold * for any text.
	PassEnv []string `toml:"pass_env" json:"passEnv,omitempty"`
}

// Off reports whether the project has switched the sandbox off.
func (s Sandbox) Off() bool { return s.Enabled != nil && !*s.Enabled }

// Publish says what a run does with the changes that are ready.
type Publish struct {
	Push   bool   `toml:"push" json:"push,omitempty"`
	Remote string `toml:"remote" json:"remote,omitempty"`
	// PRCommand opens a pull request for a branch that was pushed.
	PRCommand string `toml:"pr_command" json:"prCommand,omitempty"`
}

// Depth is how much review a change gets.
type Depth string

// Depths. The empty one is Usual.
const (
	Light    Depth = "light" // one reviewer, on the whole change
	Usual    Depth = "standard"
	Thorough Depth = "thorough" // the panel for every change
)

// Review is the [review] table.
type Review struct {
	Depth Depth `toml:"depth"`
}

// Protecting returns the settings with further protected paths.
func (s *Settings) Protecting(paths ...[]string) *Settings {
	out := *s
	out.Protect.Paths = slices.Concat(append(paths, s.Protect.Paths)...)
	return &out
}

// Zone gives some paths a color.
type Zone struct {
	Color  string   `toml:"color"`
	Paths  []string `toml:"paths"`
	Reason string   `toml:"reason"`
}

// Check is a named command that must pass.
type Check struct{ Key, Name, Command string }

// AllSuites returns [test] and then the further suites by name.
func (s *Settings) AllSuites() []Suite {
	var suites []Suite
	if s.Test.Run != "" {
		suites = append(suites, s.Test)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Suites)) {
		suite := s.Suites[name]
		suite.Name = name
		suites = append(suites, suite)
	}
	return suites
}

// AllChecks returns the checks of a gate by name; the merge gate has more.
func (s *Settings) AllChecks(merge bool) []Check {
	var checks []Check
	add := func(table string, commands map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(commands)) {
			checks = append(checks, Check{table + "." + name, name, commands[name]})
		}
	}
	add("checks", s.Checks)
	if merge {
		add("merge_checks", s.MergeChecks)
	}
	return checks
}

// GateCommands returns every command that a gate may run, by its key in the settings.
func (s *Settings) GateCommands() map[string]string {
	commands := map[string]string{"workspace.setup": s.Workspace.Setup}
	for _, suite := range s.AllSuites() {
		commands[suite.Key()+".run"], commands[suite.Key()+".focus"] = suite.Run, suite.Focus
		commands[suite.Key()+".mutation"] = suite.Mutation
	}
	for _, check := range s.AllChecks(true) {
		commands[check.Key] = check.Command
	}
	maps.DeleteFunc(commands, func(_, command string) bool { return command == "" })
	return commands
}

// PerTask reports whether a command has a placeholder that makes it a task's own.
func PerTask(command string) bool {
	isUsed := func(name string) bool { return strings.Contains(command, "{"+name+"}") }
	return slices.ContainsFunc(taskPlaceholders, isUsed)
}

var taskPlaceholders = []string{"req", "scenario", "feature_file"}
